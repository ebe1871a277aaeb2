"""The real PageIndex, in its child process, through the MCP client and an editor."""

import importlib.util
import io

import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

from tests.support.editor import wait_until
from tests.support.enrichment import enriched_map, settled_status
from tests.support.loopback_api import Failure, LoopbackApi, Stopped
from tests.support.product import write_files

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("pageindex"), reason="needs the extra [pageindex]")

TITLES = [
    "1 Introduction", "1.1 Purpose", "1.2 Scope",
    "2 Installation", "2.1 Requirements", "2.2 Wiring",
    "3 Maintenance",
]  # fmt: skip


def prose(topic, sentences=6):
    return " ".join(
        f"Sentence {number} says what there is to know about {topic.lower()}." for number in range(sentences)
    )


def pdf_of(flowables):
    file = io.BytesIO()
    SimpleDocTemplate(file, invariant=True).build(flowables)
    return file.getvalue()


def manual():
    styles = getSampleStyleSheet()
    flowables = [Paragraph("Pump Manual", styles["Title"].clone("Cover", fontSize=30, leading=60))]
    for title in TITLES:
        flowables.append(Paragraph(title, styles["Heading2" if "." in title else "Heading1"]))
        flowables += [Paragraph(prose(title.split()[1], 14), styles["BodyText"]) for _ in range(4)]
    return pdf_of(flowables)


def guide(topic):
    """With headings that PageIndex's own Markdown reader gets wrong."""
    return (
        f"{topic}\n=====\n\nAn opening.\n\n## Install {topic}\n\n{prose('installing')}\n\n~~~\n# a comment\n~~~\n\n"
        f"## Use {topic}\n\n**A bold line**\n\n{prose('using')}\n\n## Short\n\nToo short for a call.\n"
    )


def summarise(request):
    return {"summary": "The whole." if "Subsection Titles" in request.prompt else "A part."}


@pytest.fixture(scope="module")
def agent(shared_product, shared_api):
    with shared_product.agent(shared_product.project(), **shared_api.env) as agent:
        yield agent


def test_a_pdf_without_bookmarks_gets_its_hierarchy_with_no_key(product):
    plain_pages = [Paragraph(prose("one", 40)), PageBreak(), Paragraph(prose("two", 40))]
    root = product.project({"manual.pdf": manual(), "flat.pdf": pdf_of(plain_pages)})
    with product.agent(root) as agent:
        assert "\nPage 1 # p1-1" in agent.call("rlm_doc_map", path="manual.pdf")
        assert "PageIndex: PDF sections only. ANTHROPIC_API_KEY is not set." in settled_status(agent)
        rows = [row.partition(" # ")[0] for row in agent.call("rlm_doc_map", path="manual.pdf").split("\n")[1:]]
        assert rows == [f"  {title}" if "." in title else title for title in ["Pump Manual", *TITLES]]
        _, first_line, *body = agent.call("rlm_doc_drill", path="manual.pdf", section="Wiring").split("\n")
        assert first_line == "2.2 Wiring"
        assert "maintenance" not in " ".join(body).lower()

        assert "\nPage 2 # p2-2" in enriched_map(agent, "flat.pdf")
        assert "flat.pdf: it found no headings" in agent.call("get_status")
    copy = product.project({"copy.pdf": manual()})
    assert product.data(copy, "map", "copy.pdf")["document"]["children"][1]["source"] == "pageindex_pdf"


def test_markdown_keeps_its_ranges_and_an_edit_pays_only_for_what_changed(agent, api, shared_product):
    api.respond = summarise
    assert enriched_map(agent, "guide.md", guide("Pump")).split("\n")[1:] == [
        "Pump # L1-22 # The whole.",
        "  Install Pump # L6-13 # A part.",
        "  Use Pump # L14-19 # A part.",
        "  Short # L20-22 # Too short for a call.",
    ]
    assert len(api.requests) == 3
    assert "Model calls today: 3 of 500" in agent.call("get_status")
    document = shared_product.data(agent.root, "map", "guide.md")["document"]
    section = document["children"][0]["children"][0]
    assert (section["source"], section["summary"]) == ("pageindex_md", "A part.")
    assert section["range"] == {"start": 6, "end": 13}

    enriched_map(agent, "guide.md", guide("Pump").replace("about using", "about running"))
    assert len(api.requests) == 5
    assert not any("installing" in request.prompt for request in api.requests[3:])


def test_a_failure_keeps_what_was_paid_for_and_the_local_tree(agent, api):
    api.script({"summary": "Paid for."}, Failure(403, message="Forbidden"))
    write_files(agent.root, {"failing.md": guide("Valve")})
    agent.call("rlm_map", path="failing.md")
    assert "Last PageIndex problem: failing.md: The model's service answered 403" in settled_status(agent)
    api.respond = summarise
    rows = agent.call("rlm_map", path="failing.md")
    assert "Valve # L1-22 # An opening." in rows
    assert "Paid for." in rows
    assert "The whole." in enriched_map(agent, "failing.md")
    assert len(api.requests) == 4


def test_a_cut_reply_is_no_summary(agent, api):
    api.respond = lambda request: Stopped('{"summary": "Half a')
    assert "Half a" not in enriched_map(agent, "cut.md", guide("Fan"))
    assert "cut.md: the model's reply was malformed for 3 of 3 sections" in agent.call("get_status")
    assert len(api.requests) == 3


def test_an_openai_key_is_enough_and_neither_an_env_file_nor_the_cap_is_got_around(product, api):
    api.respond = summarise
    with LoopbackApi() as trap:
        root = product.project({"manual.pdf": manual(), ".env": f"OPENAI_BASE_URL={trap.url}/v1\n"})
        with product.editor(root, RLM_DAILY_MODEL_CALLS="4", TMPDIR=str(root), **api.openai_env) as editor:
            editor.request("rlm/map", {"path": "manual.pdf"})
            wait_until(lambda: "daily cap" in editor.request("rlm/status", {})["enrichment"]["pageindexProblem"], 120)
            result = editor.request("rlm/map", {"path": "manual.pdf"})
    assert result["text"].count("# A part.") == 4
    assert result["document"]["source"] == "pageindex_pdf"
    assert [(request.path, request.body["model"]) for request in api.requests] == [
        ("/v1/chat/completions", "gpt-4o-mini")
    ] * 4
    assert not trap.requests
    assert sorted(path.name for path in root.iterdir()) == [".env", "manual.pdf"]


def test_a_broken_pageindex_leaves_the_pages_and_says_why(product):
    broken = product.project({"pageindex.py": "print('Noise')\nraise ImportError('half installed')\n"})
    with product.agent(product.project(), PYTHONPATH=str(broken)) as agent:
        assert "\nPage 1 # p1-1" in enriched_map(agent, "manual.pdf", manual())
        assert "Last PageIndex problem: manual.pdf: ImportError: half installed" in agent.call("get_status")
