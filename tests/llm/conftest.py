import pytest

from tests.support.loopback_api import LoopbackApi


@pytest.fixture(scope="module")
def shared_api():
    with LoopbackApi() as api:
        yield api


@pytest.fixture
def api(shared_api):
    shared_api.reset()
    yield shared_api
    shared_api.release()
