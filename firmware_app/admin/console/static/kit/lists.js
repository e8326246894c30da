// Fields that hold several things: words as chips, and rows of boxes.

import { fill, h } from "./dom.js";
import { field } from "./fields.js";
import { button } from "./parts.js";

/** Tells the form that a field has changed, when no typing has. */
export const announce = (node) => node.dispatchEvent(new Event("input", { bubbles: true }));

export function chips(name, label, { hint, placeholder }) {
  let words = [];
  const input = h("input", { placeholder, autocomplete: "off" });
  const list = h("ul.chips");
  // What is typed counts even if Add was never pressed.
  const get = () => [...new Set([...words, input.value.trim()].filter(Boolean))];
  const change = (next) => {
    words = next;
    fill(list, words.map(chip));
    announce(input);
  };
  const chip = (word) => {
    const remove = () => {
      change(words.filter((each) => each !== word));
      input.focus();
    };
    return h(
      "li",
      h("span", word),
      button("", remove, { picture: "close", look: "bare", name: `Remove ${word}` }),
    );
  };
  const set = (value) => {
    input.value = "";
    change(value);
  };
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    set(get());
  });
  const made = field(name, label, input, {
    hint,
    get,
    set,
    beside: button("Add", () => set(get())),
  });
  made.node.append(list);
  return made;
}

/** A list of objects. `columns` is { key: label }. A row left blank is left out. */
export function rows(name, label, { columns, add, most = Infinity, long = false }) {
  const keys = Object.keys(columns);
  const list = h("ul.rows");
  const boxesOf = (row) => [...row.querySelectorAll("input, textarea")];
  const filled = () =>
    [...list.children].filter((row) => boxesOf(row).some((box) => box.value.trim()));
  const more = button(add, () => boxesOf(append({}))[0].focus(), { picture: "plus" });
  const recount = () => (more.hidden = list.children.length >= most);

  function append(item) {
    const boxes = keys.map((key) => {
      const box = h(long ? "textarea" : "input", { rows: long && 2, autocomplete: "off" });
      box.value = item[key] ?? "";
      return h("label", h("span", columns[key]), box);
    });
    const remove = () => {
      row.remove();
      recount();
      more.focus();
      announce(list);
    };
    const cross = button("", remove, {
      picture: "trash",
      look: "bare",
      name: `Remove ${item[keys[0]] ?? "this row"}`,
    });
    const row = h("li", boxes, cross);
    list.append(row);
    recount();
    return row;
  }

  const made = field(name, label, h("", list, more), {
    group: "unlabelled",
    get: () =>
      filled().map((row) =>
        Object.fromEntries(boxesOf(row).map((box, at) => [keys[at], box.value.trim()])),
      ),
    set(items) {
      fill(list);
      items.forEach(append);
      recount();
    },
  });

  /** `within` is what follows the field's name in the path of the bad value: "2.reply". */
  function explain(words, within = "") {
    for (const box of list.querySelectorAll("[aria-invalid]")) box.ariaInvalid = null;
    const [index, key] = within.split(".");
    const row = filled()[index];
    made.explain(row ? `Row ${[...list.children].indexOf(row) + 1}: ${words}` : words);
    if (row) boxesOf(row)[Math.max(0, keys.indexOf(key))].ariaInvalid = "true";
  }
  return { ...made, explain };
}

/** The same, for a table of words and what each stands for. */
export function pairs(name, label, { columns: [first, second], add }) {
  const made = rows(name, label, { columns: { key: first, value: second }, add });
  return {
    ...made,
    get: () => Object.fromEntries(made.get().map(({ key, value }) => [key, value])),
    set: (table) => made.set(Object.entries(table).map(([key, value]) => ({ key, value }))),
    explain(words, within) {
      const index = made.get().findIndex(({ key }) => key === within);
      made.explain(words, index < 0 ? "" : `${index}.value`);
    },
  };
}
