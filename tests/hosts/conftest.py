import pytest

pytest.register_assert_rewrite("browser")

from browser import chromium  # noqa: E402
from servers import Servers  # noqa: E402


@pytest.fixture(autouse=True)
def empty_working_folder(tmp_path_factory, monkeypatch):
    """Commands read `public` by default, and the project's folder may have one from a trial."""
    monkeypatch.chdir(tmp_path_factory.mktemp("working"))


@pytest.fixture
def servers():
    with Servers() as started:
        yield started


@pytest.fixture
def browser():
    with chromium() as started:
        yield started
