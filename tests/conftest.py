import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.product import Product  # noqa: E402


@pytest.fixture
def product(tmp_path):
    return Product(tmp_path)


@pytest.fixture(scope="module")
def shared_product(tmp_path_factory):
    """For a module whose tests share one running server, which saves its start-up in each."""
    return Product(tmp_path_factory.mktemp("shared"))


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the run if any test is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("no_skips") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """Keeps a module's tests on one worker, where they share a server, but spreads the cases, which share nothing."""
    from xdist.scheduler import LoadFileScheduling

    class Scheduling(LoadFileScheduling):
        def _split_scope(self, nodeid):
            return nodeid if nodeid.startswith("tests/cases/") else super()._split_scope(nodeid)

    return Scheduling(config, log)
