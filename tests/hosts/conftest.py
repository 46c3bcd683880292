import pytest
from servers import Servers


@pytest.fixture
def servers():
    with Servers() as started:
        yield started
