// Each file, sheet and folder of scans, with what has been decided of it: ?files.

import { make, prose } from "../../../pipeline/render/page/script/dom.js";
import { askPreview, badge, table, titled } from "./ask.js";
import { act } from "./bar.js";
import { button, form, textBox } from "./controls.js";
import { questionBox } from "./start.js";

/**
 * As in init/holdings.rs.
 * @typedef {{ name: string, standing: "public" | "private" | "new" | "gone", holds: string,
 *   answers: { id: string, answer: string }[] }} Holding
 */

/**
 * @param {Holding} holding
 * @param {number} at
 * @returns {import("./ask.js").Part[][]}
 */
function holdingCells({ name, standing, holds, answers }, at) {
  const buttons = answers.map(({ id, answer }, position) => {
    const one = button(`file-${at}-${position}`, answer, { do: "file", name, answer: id }, true);
    one.ariaLabel = `${answer}: ${name}`;
    return one;
  });
  const kind = standing === "public" || standing === "private" ? standing : "changed";
  return [[prose("bdi", name)], [badge(standing, kind), holds], buttons];
}

export async function filesView() {
  /** @type {{ holdings: Holding[], questions: import("./start.js").Asking[] }} */
  const { holdings, questions } = await askPreview("files");
  const help = "Its name, if it lies beside your sheet. If not, its whole path.";
  const { input, field } = textBox("scans-folder", "Folder of scans", "", help);
  const addScans = () => act({ do: "add_scans", folder: input.value });
  return titled(
    "Files",
    make("p", {}, "Nothing of a private file or sheet leaves your computer."),
    ...questions.map(questionBox),
    holdings.length > 0 && table(["Name", "Is", "Change"], holdings.map(holdingCells)),
    make("p", {}, button("complete", "Look for new files and columns", { do: "complete" }, true)),
    make("div", { class: "box" }, form("add-scans", "Publish these scans", [field], addScans)),
  );
}
