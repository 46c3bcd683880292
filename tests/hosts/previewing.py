"""The preview's controls, as a mouse or a keyboard works them."""

import json
import re
import time

from browser import SECRETS, with_secret
from harvester import send
from servers import free_port
from tool import BINARY

BUSY = "#outcome[aria-busy]"


def start(servers, folder, binary=BINARY, **options):
    port = free_port()
    return started(
        servers, servers.start([binary, "preview", folder, "--port", port], port, **options)
    )


def started(servers, log):
    """Waits until the preview has printed its address, and gives the start of that."""
    for _ in range(1200):
        if found := re.search(r"Open http://([^/]+)\S*token=(\w+)", log.read_text()):
            SECRETS[found[1]] = found[2]
            servers.callback(SECRETS.pop, found[1])
            return f"http://{found[1]}"
        time.sleep(0.05)
    raise TimeoutError(log.read_text())


def ask(root, view):
    return json.loads(send(with_secret(f"{root}/oai-static-preview/{view}")).body)


def act(root, **action):
    """What the page sends for a control."""
    body = json.dumps({"basis": ask(root, "status")["basis"], **action}).encode()
    headers = {"Origin": root, "Content-Type": "application/json"}
    return json.loads(
        send(with_secret(f"{root}/oai-static-preview/act"), "POST", body, headers).body
    )


class Mouse:
    def __init__(self, browser):
        self.browser = browser

    def control(self, role, name):
        return f"page.getByRole({json.dumps(role)}, {{name: {json.dumps(name)}, exact: true}})"

    def run(self, code, *values):
        """Gives what the bar says once the action is done."""
        self.browser.do(code, *values)
        self.browser.do(
            "await page.waitForFunction((busy) => !document.querySelector(busy), %s)", BUSY
        )
        self.browser.settle()
        return self.browser.texts("#outcome")[0]

    def use(self, role, name):
        return self.run(f"await {self.control(role, name)}.first().click()")

    def go(self, name):
        return self.use("link", name)

    def press(self, name):
        return self.use("button", name)

    def tick(self, name):
        return self.use("checkbox", name)

    def choose(self, name, label):
        code = f"await {self.control('combobox', name)}.first().selectOption({{label: %s}})"
        return self.run(code, label)

    def type(self, name, text):
        self.browser.do("await page.getByLabel(%s, {exact: true}).first().fill(%s)", name, text)

    def publish(self, label="Publish"):
        self.press(label)
        self.browser.do("await page.locator('#report').waitFor({timeout: 120000})")


class Keyboard(Mouse):
    def reach(self, role, name):
        """With Tab alone, from wherever the focus is."""
        self.browser.do(
            f"const wanted = {self.control(role, name)}.first(); await wanted.waitFor();"
            "const isThere = () => wanted.evaluate((one) => one === document.activeElement);"
            "const isBehind = await wanted.evaluate((one) =>"
            "  one.compareDocumentPosition(document.activeElement) & 4);"
            "for (let steps = 0; !(await isThere()); steps++) {"
            "  if (steps > 200) throw new Error('Tab does not lead there');"
            "  await page.keyboard.press(isBehind ? 'Shift+Tab' : 'Tab'); }"
        )

    def use(self, role, name):
        self.reach(role, name)
        return self.run("await page.keyboard.press(%s)", "Space" if role == "checkbox" else "Enter")

    def choose(self, name, label):
        self.reach("combobox", name)
        return self.run(
            "const steps = await page.evaluate((label) => { const list = document.activeElement;"
            "  return [...list.options].findIndex((one) => one.label === label)"
            "    - list.selectedIndex; }, %s);"
            "for (let done = 0; done < Math.abs(steps); done++)"
            "  await page.keyboard.press(steps > 0 ? 'ArrowDown' : 'ArrowUp');"
            "await page.keyboard.press('Enter')",
            label,
        )

    def type(self, name, text):
        self.reach("textbox", name)
        self.browser.do(
            "await page.keyboard.press('Control+A'); await page.keyboard.type(%s)", text
        )
