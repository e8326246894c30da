// The pieces that every page is made of.

import { fill, h, newId } from "./dom.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

export function card(title, { about, aside } = {}, ...body) {
  const id = newId();
  const heading = h("", h("h2", { id, tabindex: -1 }, title), about && h("p.quiet", about));
  return h("section.card", { "aria-labelledby": id }, h("header", heading, aside), body);
}

export const badge = (text, tone = "plain") => h(`span.badge.${tone}`, text);

export const empty = (picture, title, advice) =>
  h(".empty", h("span.disc", icon(picture)), h("strong", title), advice && h("p", advice));

export const note = (tone, ...words) =>
  h(`.note.${tone}`, icon(tone === "good" ? "check" : "alert"), h("", words));

export const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.filter(Boolean).map(([name, value]) => h("", h("dt", name), h("dd", value))),
  );

export const link = (href, label, { picture, look = "plain", ...rest } = {}) =>
  h(`a.button.${look}`, { href, ...rest }, picture && icon(picture), label);

/** `act` may take its time. Meanwhile the button keeps the focus and ignores presses. */
export function button(label, act, { picture, look = "plain", name, ...rest } = {}) {
  const attributes = { type: "button", "aria-label": name, title: label ? null : name, ...rest };
  const node = h(`button.button.${look}`, attributes, picture && icon(picture), label);
  if (act) node.addEventListener("click", () => busy(node, act).catch(complain));
  return node;
}

export async function busy(node, act) {
  if (node.ariaBusy) return;
  node.ariaBusy = "true";
  try {
    await act();
  } finally {
    node.ariaBusy = null;
  }
}

export const complain = (error) => toast(error.message, { tone: "bad" });

export function meter(label) {
  const node = h(".meter", {
    role: "meter",
    "aria-label": label,
    "aria-valuemin": 0,
    "aria-valuemax": 100,
  });
  const show = (share) => {
    const filled = Math.round(100 * Math.min(1, Math.max(0, share)));
    node.ariaValueNow = filled;
    node.style.setProperty("--filled", `${filled}%`);
  };
  show(0);
  return { node, show };
}

/** Previous and next, for a list that comes a page at a time. Its buttons last, so the focus does. */
export function pager(turnTo) {
  let [first, step, last] = [0, 0, false];
  const words = h("span.quiet", { role: "status" });
  const back = button("Previous", () => first && turnTo(Math.max(0, first - step)), {
    picture: "back",
  });
  const next = button(["Next", icon("next")], () => last || turnTo(first + step));
  const node = h(".pager", { hidden: true }, back, words, next);
  function show(offset, limit, total) {
    [first, step, last] = [offset, limit, offset + limit >= total];
    node.hidden = total <= limit && !offset;
    back.ariaDisabled = String(!offset);
    next.ariaDisabled = String(last);
    const [from, to, all] = [offset + 1, Math.min(total, offset + limit), total].map((n) =>
      n.toLocaleString("en"),
    );
    fill(words, `${from}–${to} of ${all}`);
  }
  return { node, show };
}

export function searchBox(label, search) {
  const input = h("input", {
    type: "search",
    "aria-label": label,
    placeholder: label,
    maxlength: 100,
  });
  input.addEventListener(
    "input",
    soon(() => search(input.value.trim()).catch(complain)),
  );
  return h(".search", icon("search"), input);
}

/** Calls `act` once the calls have paused. */
export function soon(act, delayMs = 200) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, delayMs);
  };
}

/** Wraps a slow `get` so that an answer which has been overtaken is never shown. */
export function latest(get, show) {
  let newest = 0;
  return async (...given) => {
    const mine = ++newest;
    const answer = await get(...given);
    if (mine === newest) show(answer, ...given);
  };
}
