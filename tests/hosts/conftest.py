import pytest

pytest.register_assert_rewrite("browser")

from browser import chromium  # noqa: E402
from servers import Servers  # noqa: E402


@pytest.fixture
def servers():
    with Servers() as started:
        yield started


@pytest.fixture
def browser():
    with chromium() as started:
        yield started
