// Labelled controls. A field is { name, label, node, get(), set(value), explain(words), focus() }.

import { fill, h, newId } from "./dom.js";

/** Gives `control` its label, its hint, and a place beside it for what is wrong. */
export function field(name, label, control, { hint, get, set, describe, beside, group } = {}) {
  const id = newId();
  const problem = h(".problem", { id: `${id}-problem` });
  const advice = hint && h("p.hint", { id: `${id}-hint` }, hint);
  const node = group
    ? h(
        "fieldset.field",
        h(group === "unlabelled" ? "legend.unseen" : "legend", label),
        advice,
        control,
        problem,
      )
    : h(
        ".field",
        h("label", { for: id }, label),
        advice,
        beside ? h(".beside", control, beside) : control,
        problem,
      );
  const described = group ? node : control;
  described.id = id;
  described.setAttribute("aria-describedby", [advice?.id, problem.id].filter(Boolean).join(" "));
  return {
    name,
    label,
    node,
    control,
    describe,
    get: get ?? (() => control.value),
    set: set ?? ((value) => (control.value = value ?? "")),
    focus: () => (group ? node.querySelector("[aria-invalid], input, button") : control).focus(),
    explain(words) {
      fill(problem, words);
      if (!group) control.ariaInvalid = words ? "true" : null;
    },
  };
}

export function text(name, label, { hint, rows, beside, ...attributes } = {}) {
  const control = h(rows ? "textarea" : "input", { rows, autocomplete: "off", ...attributes });
  return field(name, label, control, { hint, beside });
}

export function password(name, label, { hint, autocomplete }) {
  const control = h("input", { type: "password", autocomplete });
  const reveal = h("button.button.plain", { type: "button", "aria-pressed": "false" }, "Show");
  reveal.addEventListener("click", () => {
    control.type = control.type === "text" ? "password" : "text";
    reveal.ariaPressed = String(control.type === "text");
  });
  return field(name, label, control, { hint, beside: reveal });
}

/** What is not a number goes to the kiosk as it was typed, to be refused there with the reason. */
export function amount(name, label, { hint, unit } = {}) {
  const control = h("input.short", { inputmode: "decimal", autocomplete: "off" });
  const get = () =>
    control.value.trim() && Number.isFinite(+control.value) ? +control.value : control.value;
  return field(name, label, control, { hint, get, beside: h("span.quiet", unit) });
}

export function slider(name, label, { hint, ends, min = 0, max = 1 }) {
  const control = h("input", { type: "range", min, max, step: 0.01 });
  const paint = () =>
    control.style.setProperty("--filled", `${(100 * (control.value - min)) / (max - min)}%`);
  let exact; // a value from the settings file may lie between two steps
  control.addEventListener("input", () => {
    exact = control.valueAsNumber;
    paint();
  });
  const set = (value) => {
    control.value = exact = value;
    paint();
  };
  const made = field(name, label, control, { hint, get: () => exact, set });
  control.after(
    h(
      ".ends",
      ends.map((end) => h("span", end)),
    ),
  );
  return made;
}

export function toggle(name, label, { hint } = {}) {
  const control = h("input", { type: "checkbox", role: "switch" });
  const made = field(name, label, control, {
    hint,
    get: () => control.checked,
    set: (value) => (control.checked = value),
    describe: (value) => (value ? "on" : "off"),
  });
  made.node.classList.add("toggle");
  return made;
}

export function colour(name, label) {
  const made = field(name, label, h("input", { type: "color" }));
  made.node.classList.add("colour");
  return made;
}

/** `offer` takes [value, words] pairs. A value in force that is not among them is offered too. */
export function select(name, label, { hint, beside, options = [] } = {}) {
  const control = h("select");
  const set = (value) => {
    if (![...control.options].some((each) => each.value === value))
      control.append(h("option", { value }, value));
    control.value = value;
  };
  const offer = (pairs) => {
    const chosen = control.options.length ? control.value : null;
    fill(
      control,
      pairs.map(([value, words]) => h("option", { value }, words)),
    );
    if (chosen !== null) set(chosen);
  };
  offer(options);
  return { ...field(name, label, control, { hint, set, beside }), offer };
}

/** One of a few, each a card: [value, title, words, picture]. */
export function choice(name, label, options, { hint, group = true } = {}) {
  const shared = newId();
  const radios = options.map(([value]) => h("input", { type: "radio", name: shared, value }));
  const cards = options.map(([, title, words, picture], index) =>
    h(
      "label.choice",
      picture,
      radios[index],
      h("span", h("strong", title), h("span.quiet", words)),
    ),
  );
  return field(name, label, h(".choices", cards), {
    hint,
    group,
    get: () => radios.find((each) => each.checked)?.value,
    set: (value) => radios.forEach((each) => (each.checked = each.value === value)),
    describe: (value) => options.find(([each]) => each === value)?.[1],
  });
}
