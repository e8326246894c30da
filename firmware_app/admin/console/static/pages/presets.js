// The ready-made characters, each with its own face.

import { address, get, post } from "../api.js";
import { agreed, changeList } from "../changes.js";
import { h } from "../kit/dom.js";
import { choice } from "../kit/fields.js";
import { sentence } from "../kit/format.js";
import { loadSettings, publishedOwn } from "../settings.js";

export const portrait = (look) => address("/api/face.jpg", look);

/** Resolves with a field whose value is a preset's id. */
export async function presetChoice() {
  const { presets } = await get("/api/presets");
  const options = presets.map(({ id, name, tone, look }) => [
    id,
    `${name}, ${id.replace("childrens", "children’s").replaceAll("-", " ")}`,
    sentence(tone),
    h("img", { src: portrait(look), alt: "", width: 640, height: 480 }),
  ]);
  const field = choice("preset", "Character", options, { group: "unlabelled" });
  field.control.classList.add("portraits");
  return field;
}

/** With any further `changes`, as one save. Resolves with nothing if the operator thinks again. */
export async function adoptPreset(id, changes = {}) {
  const [path, { version }] = [`/api/presets/${id}`, await loadSettings()];
  const { changes: coming } = await post(path, { version, changes, preview: true });
  const matters = ({ name, own }) =>
    own || /^(conduct|privacy|control|social\.remember)/.test(name);
  if (coming.some(matters) && !(await agreed("Replace these?", changeList(coming), "Replace them")))
    return null;
  return publishedOwn(await post(path, { version, changes }));
}
