// Drives the page for people in headless Chromium and prints what it saw: CHROMIUM URL SET
// [PICTURE_FOLDER].
import { chromium } from "playwright-core";

const [executablePath, url, set, pictures] = process.argv.slice(2);
const args = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const browser = await chromium.launch({ executablePath, args });
const page = await (
  await browser.newContext({
    viewport: { width: 1100, height: 820 },
    permissions: ["clipboard-read", "clipboard-write"],
  })
).newPage();
const seen = { requests: [], errors: [], pages: [] };
page.on("request", (request) => seen.requests.push(request.url()));
page.on("pageerror", (error) => seen.errors.push(String(error)));
page.on("console", (message) => message.type() === "error" && seen.errors.push(message.text()));

async function read(number) {
  await page
    .getByRole("status")
    .filter({ hasText: `Page ${number},` })
    .waitFor();
  seen.pages.push(await page.locator("summary").allTextContents());
}

await page.goto(url);
if (pictures) await page.screenshot({ path: `${pictures}/page.png` });
await page.getByRole("button", { name: "Copy" }).click();
await page.getByRole("button", { name: "Copied" }).waitFor();
seen.copied = await page.evaluate(() => navigator.clipboard.readText());
await page.getByRole("link", { name: set, exact: true }).press("Enter");
await read(1);
await page.getByRole("button", { name: "Next page" }).click();
await read(2);
await page.getByRole("button", { name: "Previous page" }).click();
await read(1);
await page.locator("summary").first().click();
seen.text = await page.locator("body").innerText();
seen.injected = await page.locator("img, b").count();
await page.setViewportSize({ width: 360, height: 740 });
seen.widthOnPhone = await page.evaluate(() => document.documentElement.scrollWidth);
if (pictures) await page.screenshot({ path: `${pictures}/phone.png`, fullPage: true });
await browser.close();
console.log(JSON.stringify(seen));
