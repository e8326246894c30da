// A form that explains each bad value beside its field, and never loses what was typed.

import { fill, h } from "./dom.js";
import { busy, button, note } from "./parts.js";

/** What `send` throws to have fields explained, as the kiosk's own refusals are. */
export const invalid = (fields) => Object.assign(new Error("Please check the form."), { fields });

/** Shows each problem by its field, and returns the words that belong to none. */
export function explain(fields, error) {
  fields.forEach((each) => each.explain(null));
  const problems = Object.entries(error?.fields ?? {});
  if (!problems.length) return error?.message;
  const [marked, homeless] = [new Set(), new Set()];
  for (const [path, words] of problems) {
    const owner = fields.find(({ name }) => path === name || path.startsWith(`${name}.`));
    if (!owner) homeless.add(words);
    else if (!marked.has(owner)) owner.explain(words, path.slice(owner.name.length + 1));
    marked.add(owner);
  }
  fields.find((each) => marked.has(each))?.focus();
  return [...homeless].join(" ");
}

/** `send` is given the fields' values by name. `layout` places the fields and the submit button. */
export function form({ fields, submit, send, layout, look = "primary", picture, reset = false }) {
  const trouble = h(".trouble", { role: "alert" });
  const go = button(submit, null, { type: "submit", look, picture });
  const body = layout ? layout(go) : [fields.map((each) => each.node), h(".actions", go)];
  const node = h("form.stack", { novalidate: true }, body, trouble);
  const tell = (error) => {
    const words = explain(fields, error);
    // With one field there is no doubt where a refusal belongs.
    const isItsOwn = words && fields.length === 1 && error.status;
    if (isItsOwn) fields[0].explain(words);
    fill(trouble, words && !isItsOwn && note("bad", words));
  };
  node.addEventListener("submit", (event) => {
    event.preventDefault();
    busy(go, async () => {
      await send(Object.fromEntries(fields.map((each) => [each.name, each.get()])));
      tell(null);
      if (reset) fields.forEach((each) => each.set(""));
    }).catch(tell);
  });
  return node;
}
