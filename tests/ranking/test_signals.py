"""Accuracy on a small corpus of our own: each signal has a query whose answer it must make likelier."""

import math

import pytest

from rlm_lsp.ranking import model, rank
from rlm_lsp.ranking.project import History, Project
from rlm_lsp.ranking.signals.files import FILE_SIGNALS
from rlm_lsp.ranking.signals.units import UNIT_SIGNALS

LIBRARY = {
    "lib/loans/ledger.py": '''\
class Ledger:
    def renew(self, loan):
        if loan.renewals > 2:
            raise ValueError("this loan can't be renewed again")
        loan.due = extend_deadline(loan.due)

    def close(self, loan):
        loan.returned = True


class Shelf:
    """The place that a loan will be returned to, which can be full."""

    def close(self, loan):
        loan.shelved = True


def extend_deadline(due):
    return due + 14
''',
    "lib/loans/fines.py": '''\
DAILY_FINE = 20


def charge(loan, days):
    if days > 0:
        return days * DAILY_FINE


def waive(loan):
    """The fine of a loan that was overdue will be waived by the staff, but that should be rare."""
    loan.fine = 0
''',
    "lib/members/cards.py": "def issue(member):\n    return barcode(member)\n\n\ndef barcode(member):\n    return 1\n",
    "lib/members/notifier.py": "def send(member, loan):\n    member.inbox.append(loan.due)\n",
    "lib/kiosks/legacy/cards.py": "def issue(member):\n    return barcode(member)\n",
    "lib/desk.py": """\
from lib.loans import fines


class Desk:
    def __init__(self, queue):
        self.queue = queue

    def serve(self, queue):
        return fines.charge(queue.pop(), 1)
""",
    "lib/hours.py": "OPENING = 'the queue is served from nine'\n",
    "lib/config.py": "def load_config(path):\n    return path\n\n\ndef load_member(path):\n    return path\n",
    "web/search.ts": "export function searchCatalogue(title: string) {\n  return fetch(title);\n}\n",
    "web/search.d.ts": "export function searchCatalogue(title: string): void;\n",
    "web/loan.html": '{% block content %}<button name="renew">Keep for longer</button>{% endblock %}\n',
    "deploy/app.yaml": "mail:\n  relay: smtp.internal\n  port: 25\nfine: 20\n",
    "tests/test_fines.py": "def test_charge_daily_fine():\n    assert charge(loan, days=2) == 2 * DAILY_FINE\n",
}
PROJECT = Project("library", History([("stop spam holiday", ["lib/members/notifier.py"])]))
TRACEBACK = 'It crashes for a loan\n  File "lib/loans/ledger.py", line 99, in close\n'

CASES = {
    "file_text": ("member inbox due", "notifier.py::send"),
    "file_title": ("member inbox due", "notifier.py::send"),
    "file_prose": ("member inbox due", "notifier.py::send"),
    "best_unit": ("member inbox due", "notifier.py::send"),
    "holds_identifiers": ("extend_deadline gives the wrong due day for a member", "ledger.py::extend_deadline"),
    "module_variants": ("load a member configuration", "config.py::load_member"),
    "path_covered": ("loan fines charged", "fines.py::charge"),
    "module_named": ("days are wrong in lib.loans.fines for a loan", "fines.py::charge"),
    "imported_by_shortlist": ("charge for days", "fines.py::charge"),
    "imported_by_leaders": ("charge for days", "fines.py::charge"),
    "file_size": ("member inbox due", "notifier.py::send"),
    "no_functions": ("serve the queue", "desk.py::Desk.serve"),
    "vocabulary_covered": ("loan returned true", "ledger.py::Ledger.close"),
    "title_present": ("loan returned true", "ledger.py::Ledger.close"),
    "close_together": ("loan returned true", "ledger.py::Ledger.close"),
    "name_in_title": ("extend the deadline", "ledger.py::extend_deadline"),
    "named_with_owner": ("close fails for a Shelf", "ledger.py::Shelf.close"),
    "used_by_leaders": ("extend the deadline", "ledger.py::extend_deadline"),
    "length": ("a loan is due to be renewed", "ledger.py::Ledger.renew"),
    "member": ("extend the deadline", "ledger.py::extend_deadline"),
    "special_method": ("self queue of the desk", "desk.py::Desk.__init__"),
    "file_variants": ("load a member configuration", "config.py::load_member"),
    "title_covered": ("member inbox", "notifier.py::send"),
    "file_names": ("barcode of a member", "members/cards.py::barcode"),
    "path_title": ("loan fines charged", "fines.py::charge"),
    "file_named": ("the fine in app.yaml", "app.yaml::fine"),
    "file_traced": (TRACEBACK, "ledger.py::Ledger.close"),
    "commit_subjects": ("a member gets spam on holidays", "notifier.py::send"),
    "folder_leads": ("a loan is due to be renewed", "ledger.py::Ledger.renew"),
    "folders_unasked": ("issue a member", "members/cards.py::issue"),
    "sidelined": ("charge the daily fine", "fines.py::charge"),
    "category_asked_for": ("tests for the daily fine", "test_fines.py::test_charge_daily_fine"),
    "declarations_only": ("search the catalogue by title", "search.ts::searchCatalogue"),
    "not_code": ("renew", "ledger.py::Ledger.renew"),
    "text": ("loan returned true", "ledger.py::Ledger.close"),
    "stands_out_in_file": ("loan shelved", "ledger.py::Shelf.close"),
    "name_covered": ("extend the deadline", "ledger.py::extend_deadline"),
    "name_variants": ("load the configuration", "config.py::load_config"),
    "owner_in_title": ("close a shelf", "ledger.py::Shelf.close"),
    "exact_name": ("DAILY_FINE", "fines.py::DAILY_FINE"),
    "owner_named": ("closing fails in the Shelf", "ledger.py::Shelf.close"),
    "named_in_full": ("shelf.close fails", "ledger.py::Shelf.close"),
    "traced": (TRACEBACK, "ledger.py::Ledger.close"),
    "line_named": ("see lib/loans/ledger.py:19", "ledger.py::extend_deadline"),
    "quoted": ("this loan can't be renewed again", "ledger.py::Ledger.renew"),
    "branches": ("days of fine for a loan", "fines.py::charge"),
    "mostly_comment": ("days of fine for a loan", "fines.py::charge"),
    "function": ("the fine for days", "fines.py::charge"),
    "type_body": ("a loan is shelved though its place is full " * 5, "ledger.py::Shelf.close"),
}


@pytest.fixture(scope="module")
def library(open_workspace):
    return open_workspace(LIBRARY).catalog()


def probabilities(catalog, query):
    units = rank(catalog, query, project=PROJECT).units
    return {f"{it.path}::{it.symbol.qualified if it.symbol else ''}": it.probability for it in units}


def log_odds(catalog, query, answer):
    found = probabilities(catalog, query)
    right = sum(probability for place, probability in found.items() if place.endswith(answer))
    return math.log(right / sum(probability for place, probability in found.items() if not place.endswith(answer)))


@pytest.mark.parametrize("signal", [signal.name for signal in (*FILE_SIGNALS, *UNIT_SIGNALS)])
def test_each_signal_makes_its_answer_likelier(library, signal, monkeypatch):
    with_it, weights = log_odds(library, *CASES[signal]), model._weights() | {signal: [0, 0]}
    monkeypatch.setattr(model, "_weights", lambda: weights)
    assert with_it > log_odds(library, *CASES[signal]) + 0.001


def test_most_answers_come_first(library):
    misses = [
        query for query, answer in CASES.values() if not next(iter(probabilities(library, query))).endswith(answer)
    ]
    assert len(misses) <= len(CASES) // 10, misses


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("the Keep for longer button should ask first", "web/loan.html"),
        ("which mail relay and port do we use?", "deploy/app.yaml"),
        ("renew a loan", "lib/loans/ledger.py"),
    ],
)
def test_templates_and_configuration_lead_only_when_they_are_the_answer(library, query, path):
    assert rank(library, query).files[0].path == path
