// The form that says where to publish. The server tries it before it is saved.

import { make } from "../../../pipeline/render/page/script/dom.js";
import { act } from "./bar.js";
import { button, form, textBox, tickBox } from "./controls.js";

/**
 * As in actions/target.rs.
 * @typedef {{ kind: string, server: string, user: string, folder: string, php: boolean }} Target
 */

/** @type {Record<string, [label: string, ...fields: string[]]>} */
const KINDS = {
  ftps: ["FTP with TLS", "server", "user", "password", "folder", "php"],
  sftp: ["SFTP", "server", "user", "password", "folder", "php"],
  folder: ["A folder on this computer", "folder", "php"],
  s3: ["An S3 bucket", "server", "folder"],
};
const FIELD_WORDS = {
  server: [
    "Server",
    "As in your host's welcome mail, such as ftp.example.org. Or a bucket's name.",
  ],
  user: ["User", ""],
  password: ["Password", "It is never stored, so you are asked again when you next start."],
  folder: ["Folder", "The one that your address for harvesters shows, such as public_html/oai."],
};

/**
 * @param {string} key Its fingerprint.
 * @param {() => unknown} onAccept
 */
function keyQuestion(key, onAccept) {
  const said = "This server is new to this computer. Go on if your host names the same key: ";
  const accept = button("accept-key", "It is the same key", onAccept);
  return make("div", { class: "notice" }, make("p", {}, said, make("code", {}, key)), accept);
}

/** @param {Target} target */
export function targetForm(target) {
  const options = Object.entries(KINDS).map(([value, [label]]) =>
    make("option", { value, selected: value === target.kind && "" }, label),
  );
  const kind = make("select", { id: "target-kind" }, ...options);
  /** @type {Record<string, string | boolean>} */
  const typed = { password: "", ...target };
  const boxes = Object.entries(FIELD_WORDS).map(([name, [label, help]]) => ({
    name,
    ...textBox(`target-${name}`, label, String(typed[name]), help),
  }));
  for (const { name, input } of boxes) if (name === "password") input.type = "password";
  const phpLabel = ["The host has PHP, as shared hosting does"];
  const php = tickBox("target-php", phpLabel, target.php, (isOn) => (typed.php = isOn));
  const showFields = () => {
    for (const { name, field } of [...boxes, { name: "php", field: php }]) {
      field.hidden = !KINDS[kind.value].includes(name);
    }
  };
  kind.addEventListener("change", showFields);
  showFields();

  /** @param {string} [server_key] */
  const tryIt = async (server_key) => {
    const texts = Object.fromEntries(boxes.map(({ name, input }) => [name, input.value]));
    const { refused } = await act({
      do: "target",
      ...typed,
      ...texts,
      kind: kind.value,
      server_key,
    });
    const key = refused?.[0]?.server_key;
    // The view may have been renewed meanwhile.
    const place = document.getElementById("new-key");
    place?.replaceChildren(...(key ? [keyQuestion(key, () => tryIt(key))] : []));
    place?.querySelector("button")?.focus();
    if (!refused) scrollTo(0, 0);
  };
  const parts = [
    make("div", { class: "field" }, make("label", { for: kind.id }, "Kind of target"), kind),
    ...boxes.map(({ field }) => field),
    php,
    make("div", { id: "new-key" }),
  ];
  return form("use-target", "Try and use this target", parts, () => tryIt());
}
