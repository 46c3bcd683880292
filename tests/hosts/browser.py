"""Headless Chromium, used as a reader would."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

from servers import NODE

WIDTHS = {"desktop": 1100, "phone": 360}
# Of the previews that are running, by their hosts and ports.
SECRETS = {}


def with_secret(url):
    secret = SECRETS.get(urlsplit(url).netloc)
    return f"{url}{'&' if '?' in url else '?'}token={secret}" if secret else url


class Browser:
    def __init__(self, process):
        self.process = process
        self.widths = list(WIDTHS.values())

    def keep_to(self, device):
        self.widths = [WIDTHS[device]]
        self.do("await page.setViewportSize({width: %s, height: 820})", WIDTHS[device])

    def do(self, code, *values):
        """Runs Playwright code, in which each %s stands for one of the values."""
        code %= tuple(map(json.dumps, values))
        print(json.dumps(code), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        assert "error" not in reply, reply["error"]
        return reply["result"]

    def settle(self):
        """Waits for the catalogue's view, or for a page that is whole as it comes."""
        ready = "#status:empty, body:not(:has(#status)) main h1"
        # The status is empty too until the catalogue's script has begun.
        self.do("await page.waitForLoadState()")
        self.do("await page.locator(%s).first().waitFor({state: 'attached'})", ready)
        self.do("await page.waitForLoadState()")

    def open(self, url, settles=True):
        self.do("await page.goto(%s)", with_secret(url))
        if settles:
            self.settle()

    def click(self, name, role="link", settles=True):
        self.do("await page.getByRole(%s, {name: %s, exact: true}).first().click()", role, name)
        if settles:
            self.settle()

    def search(self, words):
        box = "page.locator('#search input')"
        self.do(f"await {box}.fill(%s); await {box}.press('Enter')", words)
        self.do("await page.waitForURL(/[?&]q=/)")
        self.settle()
        return self.cards()

    def texts(self, selector):
        return self.do("return page.locator(%s).allInnerTexts()", selector)

    def attributes(self, selector, name):
        each = "(all, name) => all.map((one) => one.getAttribute(name))"
        return self.do(f"return page.locator(%s).evaluateAll({each}, %s)", selector, name)

    def cards(self):
        return self.texts(".cards a")

    def unfold(self, name):
        """Opens a filter, unless it is open, and gives its lines."""
        fold = f"details:has(#fold-{name})"
        if self.attributes(fold, "open") == [None]:
            self.do("await page.locator(%s).click()", f"#fold-{name}")
        self.do("await page.locator(%s).waitFor()", f"{fold} ul")
        return [" ".join(line.split()) for line in self.texts(f"{fold} li")]

    def definitions(self):
        """Each label of the record on show, with its values."""
        found = {}
        for tag, text in self.evaluate(
            "[...document.querySelectorAll('dt, dd')].map((one) => [one.tagName, one.textContent])"
        ):
            if tag == "DT":
                values = found.setdefault(text, [])
            else:
                values.append(text)
        return found

    def evaluate(self, expression):
        return self.do("return page.evaluate(%s)", expression)

    def wait_until_held(self):
        """For a route that keeps its request in `seen.held`."""
        self.do("for (let n = 0; !seen.held && n < 500; n++) await page.waitForTimeout(20)")
        assert self.do("return Boolean(seen.held)")

    def query(self):
        return self.evaluate("location.search")

    def reload(self):
        self.do("await page.reload()")
        self.settle()

    def back(self):
        self.do("await page.goBack()")
        self.settle()

    def text(self):
        return self.texts("body")[0]

    def wait_for(self, text):
        self.do("await page.getByText(%s).filter({visible: true}).first().waitFor()", text)

    def requests(self):
        """Those since the last call."""
        return self.do("return seen.requests.splice(0)")

    def assert_usable(self):
        """At each width: no fault that axe can find, and no scrolling sideways."""
        for width in reversed(self.widths):
            self.do("await page.setViewportSize({width: %s, height: 820})", width)
            faults = self.do(
                "await page.evaluate(axe); const found = await page.evaluate('axe.run()');"
                "return found.violations.map((one) => [one.id, one.nodes[0].html])"
            )
            assert faults == []
            assert self.do("return page.evaluate('document.documentElement.scrollWidth')") <= width


@contextmanager
def chromium():
    command = ["node", NODE / "browser.mjs", shutil.which("chromium")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        browser = Browser(process)
        yield browser
        assert browser.do("return seen.errors") == []
