// Modal dialogs. The browser keeps the focus inside one, and gives it back afterwards.

import { h, newId } from "./dom.js";
import { button } from "./parts.js";

/** `body` is given a function that closes the dialog with a result, which the promise then has. */
export function dialog(title, body, { wide = false } = {}) {
  return new Promise((resolve) => {
    const id = newId();
    const node = h(wide ? "dialog.wide" : "dialog", { "aria-labelledby": id });
    const close = (result) => {
      node.close();
      node.remove();
      resolve(result);
    };
    const cross = button("", () => close(), { picture: "close", look: "bare", name: "Close" });
    node.append(h("header", h("h2", { id }, title), cross), h(".stack", body(close)));
    node.addEventListener("close", () => close());
    document.body.append(node);
    node.showModal();
    node.querySelector("[autofocus], input, textarea")?.focus();
  });
}

/** For what cannot be undone. The focus starts on the safe choice. */
export function confirmed(title, words, yes) {
  return dialog(title, (close) => [
    h("p", words),
    h(
      ".actions.end",
      button("Cancel", () => close(false), { autofocus: true }),
      button(yes, () => close(true), { look: "danger" }),
    ),
  ]);
}
