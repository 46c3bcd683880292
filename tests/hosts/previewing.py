"""The preview's controls, as a mouse or a keyboard works them."""

import json

from harvester import send
from servers import free_port
from tool import BINARY

BUSY = "#outcome[aria-busy]"


def start(servers, folder, binary=BINARY):
    servers.start([binary, "preview", folder, "--port", port := free_port()], port)
    return f"http://127.0.0.1:{port}"


def ask(root, view):
    return json.loads(send(f"{root}/oai-static-preview/{view}").body)


def act(root, **action):
    """What the page sends for a control."""
    body = json.dumps({"basis": ask(root, "status")["basis"], **action}).encode()
    headers = {"Origin": root, "Content-Type": "application/json"}
    return json.loads(send(f"{root}/oai-static-preview/act", "POST", body, headers=headers).body)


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
        self.browser.do(f"await {self.control('textbox', name)}.first().fill(%s)", text)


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
