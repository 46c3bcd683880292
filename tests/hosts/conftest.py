import base64

import pytest

pytest.register_assert_rewrite("browser")

from browser import WIDTHS, chromium  # noqa: E402
from servers import Servers  # noqa: E402

DOT = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")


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


@pytest.fixture(params=WIDTHS)
def visitor(browser, request):
    """The browser, once as wide as a desktop's and once as a phone's."""
    browser.keep_to(request.param)
    return browser


@pytest.fixture
def picture(servers):
    """A server with a picture at every address but /missing. It fails whoever names a referrer."""

    def answer(request, _):
        if request.headers["Referer"] or request.path == "/missing":
            return 404, {}, b""
        return 200, {"Content-Type": "image/gif"}, DOT

    return servers.mock(answer)
