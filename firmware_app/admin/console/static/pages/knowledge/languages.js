// Knowledge: which other languages it speaks, and each line's translation, to read and correct.

import { get, put } from "../../api.js";
import { dialog } from "../../kit/dialog.js";
import { fill, h } from "../../kit/dom.js";
import { field, select, text } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { count } from "../../kit/format.js";
import { badge, button, card, empty, latest, note, pager, searchBox } from "../../kit/parts.js";
import { toast } from "../../kit/toast.js";
import { loadSettings, onSettings, settingsForm } from "../../settings.js";

const LIMIT = 25;
const NAMES = { es: "Spanish", fr: "French", de: "German", it: "Italian", pt: "Portuguese" };
const NO_MODEL =
  "The model that translates is not installed, so only English is spoken. Whoever set up the kiosk can add it: see “Other languages” in the manual.";

export function languagesPage() {
  const also = ticks();
  const which = select("language", "Language");
  const query = { search: "", offset: 0, limit: LIMIT };
  const [warning, totals, list] = [h(""), h(".actions"), h("", { tabindex: -1 })];
  const pages = pager((offset) => load({ offset }).then(() => list.scrollIntoView()));
  const search = searchBox("Search the translations", (words) =>
    load({ search: words, offset: 0 }),
  );
  const lines = card(
    "Translations",
    { about: "It translates while nobody is there. Those that failed a check come first." },
    which.node,
    totals,
    search,
    list,
    pages.node,
  );

  const load = latest(
    (change) =>
      get("/api/translations", { ...Object.assign(query, change), language: which.get() }),
    (found) => {
      fill(warning, !found.installed && note("warn", NO_MODEL));
      fill(
        totals,
        badge(`${count(found.used, "line")} in use`, "teal"),
        badge(`${found.refused} said in English`),
        badge(`${found.waiting} to do`),
      );
      fill(list, found.total ? h("ul.list", found.items.map(row)) : empty("search", "No lines"));
      pages.show(query.offset, LIMIT, found.total);
    },
  );

  function row(item) {
    const edit = async () => {
      if (!(await correct(item))) return;
      await load();
      list.focus({ preventScroll: true });
      toast("Saved. It says that from now on.");
    };
    return h(
      "li",
      h(
        ".words",
        h("span.quiet", item.original),
        item.text && h("span", { lang: item.language }, item.text),
        item.fault && h("span", badge("Said in English"), ` ${item.fault}`),
        item.corrected && !item.fault && h("span", badge("Corrected by you", "teal")),
      ),
      h(
        ".actions",
        button("", edit, { picture: "edit", look: "bare", name: `Correct: ${item.original}` }),
      ),
    );
  }

  let on = null;
  onSettings(({ settings: { languages } }) => {
    if (String(on) === String(languages.also)) return;
    on = languages.also;
    fill(which.control);
    which.offer(on.map((code) => [code, NAMES[code]]));
    lines.hidden = !on.length;
    if (on.length) load({ offset: 0 }).catch((error) => toast(error.message, { tone: "bad" }));
    else fill(warning);
  });
  which.control.addEventListener("change", () => load({ offset: 0 }));
  const about = "In all five, it always notices an emergency. Turn one on to have it answer too.";
  const chooser = settingsForm([also], [also.node, warning]);
  return {
    node: h(".stack", card("Other languages", { about }, chooser.node), lines),
    enter: async () => {
      await loadSettings();
      if (on.length) await load();
    },
  };
}

function ticks() {
  const boxes = Object.keys(NAMES).map((value) => h("input", { type: "checkbox", value }));
  const labels = boxes.map((box) =>
    h("label.choice", box, h("span", h("strong", NAMES[box.value]))),
  );
  return field("languages.also", "It also speaks", h(".choices", labels), {
    hint: "They take 2.2 GB more memory, whether one or all, so the kiosk needs 8 GB.",
    group: true,
    get: () => boxes.filter((box) => box.checked).map((box) => box.value),
    set: (codes) => boxes.forEach((box) => (box.checked = codes.includes(box.value))),
    describe: (codes) => codes.map((code) => NAMES[code]).join(", ") || "none",
  });
}

function correct({ language, original, text: translated }) {
  const hint = "Leave it empty to have the English said.";
  const words = text("text", `In ${NAMES[language]}`, { rows: 3, hint, lang: language });
  words.set(translated);
  return dialog("Correct the translation", (close) => [
    h("p", original),
    form({
      fields: [words],
      submit: "Save",
      send: async (given) => {
        await put("/api/translations", { language, original, ...given });
        close(true);
      },
    }),
  ]);
}
