// Forms over the kiosk's settings: they send only what changed, and show another editor's changes.

import { get, patch, post } from "./api.js";
import { agreed, awaitingRestart, changeList, inWords } from "./changes.js";
import { fill, h } from "./kit/dom.js";
import { explain } from "./kit/form.js";
import { moment } from "./kit/format.js";
import { busy, button, note } from "./kit/parts.js";

const CLASHED =
  "Someone else changed this meanwhile, so nothing was saved. Your typing is kept. Save again to use yours.";
const editors = [];
const listeners = [];
const savedHere = new Set(); // the steps that this page made, which it may undo unasked

export const onSettings = (listener) => listeners.push(listener);
export const hasUnsaved = () => editors.some((each) => Object.keys(each.changes()).length);
export const loadSettings = async () => published(await get("/api/settings"));

/** Every answer that holds the settings goes through here, so that each form keeps up. */
export function published(state) {
  listeners.forEach((listener) => listener(state));
  return state;
}

const stepOf = ({ undo: [last] }) => `${last.at} ${last.version}`;

export function publishedOwn(state) {
  if (state.changed) savedHere.add(stepOf(state));
  return published(state);
}

const valueAt = (settings, name) => name.split(".").reduce((table, key) => table[key], settings);
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const overlap = (a, b) => `${a}.`.startsWith(`${b}.`) || `${b}.`.startsWith(`${a}.`);

/** Each field is named as its setting is. `body` lays the fields out. */
export function settingsForm(fields, body, { floating = false, onChange } = {}) {
  const bases = new Map(); // by field: the setting when it was last shown, and how the field gave it back
  let state;
  const edited = () =>
    fields.filter((each) => bases.has(each) && !same(each.get(), bases.get(each).shown));
  const changes = () => Object.fromEntries(edited().map((each) => [each.name, each.get()]));

  const news = h("p", { role: "status" });
  const trouble = h(".trouble", { role: "alert" });
  const save = button("Save", null, { type: "submit", look: "primary" });
  const undo = button("Undo", takeBack, { picture: "undo", name: "Undo the last save" });
  const discard = button("Discard", () => {
    fields.forEach(show);
    settle("Changes discarded.");
    save.focus();
  });
  const bar = h(floating ? ".save-bar.floating" : ".save-bar", trouble, news, undo, discard, save);
  const node = h("form.stack", { novalidate: true, oninput: () => report() }, body, bar);

  function report(words = "No changes") {
    const isEdited = edited().length > 0;
    const next = isEdited ? "Not saved yet" : words;
    if (news.textContent !== next) fill(news, next);
    bar.classList.toggle("unsaved", isEdited);
    discard.hidden = !isEdited;
    undo.hidden =
      isEdited ||
      !state?.undo[0]?.names.some((name) => fields.some((each) => overlap(each.name, name)));
    if (bases.size === fields.length) onChange?.();
  }

  function show(field) {
    const value = valueAt(state.settings, field.name);
    field.set(value);
    bases.set(field, { value, shown: field.get() });
  }

  /** A field that is being edited keeps its typing and its base, so a clash is still noticed. */
  function adopt(next) {
    const typed = edited();
    state = next;
    const isStale = (field) => !same(bases.get(field)?.value, valueAt(state.settings, field.name));
    fields.filter((each) => !typed.includes(each) && isStale(each)).forEach(show);
    report();
  }

  function settle(words, error) {
    const homeless = explain(fields, error);
    fill(trouble, error && note("bad", homeless || error.message));
    report(words);
  }

  // The kiosk merges two people's changes to a list, and says so if it cannot.
  const isList = (field) => typeof field.get() === "object";
  const overtaken = () =>
    edited().filter((each) => {
      const theirs = valueAt(state.settings, each.name);
      return !same(theirs, bases.get(each).value) && !same(theirs, each.get());
    });
  const clashing = () => overtaken().filter((each) => !isList(each));

  function showClashes(clashes) {
    explain(fields, null);
    for (const field of clashes) {
      const [mine, theirs] = [field.get(), valueAt(state.settings, field.name)];
      show(field);
      field.set(mine);
      const takeTheirs = () => {
        show(field);
        field.explain(null);
        field.focus();
        fill(trouble);
        report();
      };
      const words = `Someone else changed this to “${field.describe?.(theirs) ?? inWords(theirs)}”.`;
      field.explain(h(".clash", words, button("Use theirs", takeTheirs)));
    }
    fill(trouble, note("warn", CLASHED));
    clashes[0].focus();
  }

  async function send() {
    if (!edited().length) return settle();
    if (clashing().length) return showClashes(clashing());
    const sent = new Map(edited().map((each) => [each, each.get()]));
    try {
      const lists = overtaken().map((each) => [each.name, bases.get(each).value]);
      const saved = await patch("/api/settings", {
        version: state.version,
        changes: changes(),
        bases: Object.fromEntries(lists),
      });
      // What was typed while that was on its way stays, and is not yet saved.
      for (const [field, shown] of sent) bases.set(field, { value: shown, shown });
      publishedOwn(saved);
      const waiting = awaitingRestart(saved.restart, saved.labels);
      settle(waiting ? `Saved. ${waiting}` : "Saved, and in force.");
    } catch (error) {
      if (error.current?.version === state.version) {
        const unmerged = overtaken().filter(({ name }) => error.fields[name]);
        if (unmerged.length) return showClashes(unmerged);
      }
      if (!error.current || error.current.version === state.version)
        return settle(undefined, error);
      published(error.current);
      await send();
    }
  }

  async function takeBack() {
    try {
      const { version, undo: steps } = await loadSettings();
      if (steps[0] && !savedHere.has(stepOf(state)) && !(await mayUndo(steps[0]))) return;
      published(await post("/api/settings/undo", { version }));
      settle("The last save was undone.");
      if (undo.hidden) save.focus();
    } catch (error) {
      if (error.current) published(error.current);
      settle(undefined, error);
    }
  }

  node.addEventListener("submit", (event) => {
    event.preventDefault();
    busy(save, send);
  });
  const editor = { node, changes, tell: (error) => settle(undefined, error) };
  editors.push(editor);
  onSettings(adopt);
  return editor;
}

function mayUndo({ at, changes }) {
  const reversed = changes.map((each) => ({ ...each, from: each.to, to: each.from }));
  const words = `The last save, of ${moment(at)}, was not made on this page. It may be a colleague’s.`;
  return agreed("Undo that save?", [h("p", words), changeList(reversed)], "Undo it");
}
