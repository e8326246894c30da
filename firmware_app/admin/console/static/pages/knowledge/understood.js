// What was understood of one document, fact by fact. A fact can be reworded or removed.

import { get, patch } from "../../api.js";
import { confirmed, dialog } from "../../kit/dialog.js";
import { fill, h } from "../../kit/dom.js";
import { text } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { count } from "../../kit/format.js";
import { badge, button, empty, latest, pager, searchBox } from "../../kit/parts.js";
import { toast } from "../../kit/toast.js";
import { keepingTyping } from "./versions.js";

const LIMIT = 25;
const KINDS = {
  text: ["general fact"],
  faq: ["answer"],
  price: ["price"],
  event: ["event"],
  hours: ["opening time"],
  rule: ["house rule"],
  place: ["place"],
  route: ["step-free route"],
  affordance: ["thing to do", "things to do"],
};

/** Resolves, once it is closed, with whether anything was changed. */
export async function showUnderstood(name) {
  const query = { name, search: "", offset: 0, limit: LIMIT };
  const [kinds, list] = [h(".actions"), h("", { tabindex: -1 })];
  const pages = pager((offset) => load({ offset }).then(() => list.scrollIntoView()));
  let isEdited = false;

  const load = latest(
    (change) => get("/api/document", Object.assign(query, change)),
    (found) => {
      fill(
        kinds,
        Object.entries(found.kinds).map(([kind, n]) => badge(count(n, ...KINDS[kind]), "teal")),
      );
      fill(
        list,
        found.total
          ? h(
              "ul.list",
              found.items.map((item) => row(item, found.version)),
            )
          : empty("search", "Nothing matches"),
      );
      pages.show(query.offset, LIMIT, found.total);
    },
  );

  async function changed(news) {
    isEdited = true;
    await load().catch((error) => error.status !== 404 && Promise.reject(error));
    list.focus({ preventScroll: true });
    toast(news);
  }

  function row(item, version) {
    const drop = async () => {
      if (!(await confirmed("Remove this fact?", item.text, "Remove"))) return;
      await patch("/api/document", { name, version, index: item.index, text: null }).catch(
        (error) => load().then(() => Promise.reject(error)),
      );
      await changed("Removed.");
    };
    const edit = async () =>
      (await reword(name, version, item)) && changed("Saved. It says that from now on.");
    return h(
      "li",
      h(
        ".words",
        h("span.quiet", item.question || item.heading),
        h("span", item.text),
        item.corrected && h("span", badge("Corrected by you", "teal")),
      ),
      h(
        ".actions",
        item.editable &&
          button("", edit, { picture: "edit", look: "bare", name: `Reword: ${item.text}` }),
        button("", drop, { picture: "trash", look: "bare", name: `Remove: ${item.text}` }),
      ),
    );
  }

  await load();
  const about = h(
    "p.quiet",
    "Each line is what it would say aloud. To change an event or an opening time, correct the file and add it again.",
  );
  const search = searchBox("Search this document", (words) => load({ search: words, offset: 0 }));
  await dialog(name, () => [kinds, about, search, list, pages.node], { wide: true });
  return isEdited;
}

function reword(name, version, item) {
  const words = text("text", "It says", { rows: 4, hint: item.question });
  words.set(item.text);
  // Its number shifts when an earlier fact is removed, so it is found again by its words.
  const save = keepingTyping({ version, index: item.index, said: item.text }, async () => {
    const now = await get("/api/document", { name, search: item.text.slice(0, 100) });
    const same = now.items.find((each) => each.text === item.text);
    if (same) return { version: now.version, index: same.index, said: same.text };
    throw new Error(
      "Meanwhile someone else reworded or removed this fact, so nothing was saved. Copy your words, and open the document again.",
    );
  });
  return dialog("Reword this fact", (close) => {
    const send = async (typed) => {
      await save((key) => patch("/api/document", { name, ...key, text: typed.text }));
      close(true);
    };
    return form({ fields: [words], submit: "Save", send });
  });
}
