// Runs a site's Worker in workerd: PORT SITE [ORIGIN]. Without an origin, the site is put in R2.
import { readFileSync, readdirSync, statSync } from "node:fs";
import { connect, createServer } from "node:net";
import { Miniflare } from "miniflare";

const [port, site, origin] = process.argv.slice(2);
const settings = readFileSync(`${site}/hosts/wrangler.toml`, "utf8");
const setting = (name) => settings.match(new RegExp(`^${name} = "(.*)"`, "m"))[1];
const worker = new Miniflare({
  modules: true,
  modulesRoot: `${site}/hosts`,
  scriptPath: `${site}/hosts/${setting("main")}`,
  compatibilityDate: setting("compatibility_date"),
  host: "127.0.0.1",
  cf: false,
  telemetry: { enabled: false },
  ...(origin
    ? { bindings: { ORIGIN: origin } }
    : { r2Buckets: [setting("binding")], bindings: { PREFIX: setting("PREFIX") } }),
});
const address = await worker.ready;
if (!origin) {
  const bucket = await worker.getR2Bucket(setting("binding"));
  for (const file of readdirSync(site, { recursive: true }).filter((file) =>
    statSync(`${site}/${file}`).isFile(),
  )) {
    await bucket.put(
      [setting("PREFIX"), file].filter(Boolean).join("/"),
      new Uint8Array(readFileSync(`${site}/${file}`)),
    );
  }
}
// The port opens only now, when the bucket is full.
const relay = (client) =>
  client
    .on("error", () => {})
    .pipe(connect(address.port, "127.0.0.1").on("error", () => {}))
    .pipe(client);
createServer({ noDelay: true }, relay).listen(Number(port), "127.0.0.1");
