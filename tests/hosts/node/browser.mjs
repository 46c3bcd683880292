// Drives headless Chromium for the tests: CHROMIUM. Each line of input is the body of a function
// with `page` and `seen` at hand, as a JSON string; each line of output is its result.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const AsyncFunction = (async () => {}).constructor;
const quiet = ["gpu", "quic", "background-networking", "component-update", "sync"];
const browser = await chromium.launch({
  executablePath: process.argv[2],
  args: [
    ...quiet.map((feature) => `--disable-${feature}`),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
});
const context = await browser.newContext({
  viewport: { width: 1100, height: 820 },
  permissions: ["clipboard-read", "clipboard-write"],
});
const page = await context.newPage();
const seen = { requests: [], errors: [] };
page.on("request", (request) => seen.requests.push(request.url()));
page.on("pageerror", (error) => seen.errors.push(String(error)));
page.on("dialog", (dialog) => seen.errors.push(dialog.message()));

for await (const line of createInterface({ input: process.stdin })) {
  try {
    const result = await new AsyncFunction("page", "seen", "axe", JSON.parse(line))(
      page,
      seen,
      axe,
    );
    console.log(JSON.stringify({ result: result ?? null }));
  } catch (error) {
    console.log(JSON.stringify({ error: `${error}\n${await page.locator("body").innerText()}` }));
  }
}
await browser.close();
