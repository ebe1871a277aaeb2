import pytest

from tests.editors import sample
from tests.support.loopback_api import LoopbackApi


@pytest.fixture(scope="module")
def api():
    with LoopbackApi() as api:
        api.respond = sample.summarise
        yield api
