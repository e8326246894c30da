// People: a notice to print and put beside the kiosk.

import { get } from "../../api.js";
import { fill, h } from "../../kit/dom.js";
import { text } from "../../kit/fields.js";
import { button, card } from "../../kit/parts.js";

export function noticePage() {
  const [sheet, contact] = [h("article.sheet"), h("footer")];
  const whom = text("contact", "Who to ask about privacy", {
    rows: 3,
    hint: "Your venue’s name and a way to reach it. It goes at the foot of this print, and is not saved.",
  });
  whom.control.addEventListener("input", () => fill(contact, whom.get().trim()));
  const about = "It is worded from the settings in force, so print it again after you change them.";
  const printing = card(
    "Put this beside the kiosk",
    { about },
    whom.node,
    h(
      ".actions",
      button("Print", () => print(), { picture: "print", look: "primary" }),
    ),
  );

  async function enter() {
    const { title, sections } = await get("/api/notice");
    const parts = sections.map(({ heading, lines }) =>
      h(
        "section",
        h("h3", heading),
        h(
          "ul",
          lines.map((line) => h("li", line)),
        ),
      ),
    );
    fill(
      sheet,
      h("header", h("img", { src: "/static/mark.svg", alt: "" }), h("h2", title)),
      parts,
      contact,
    );
  }
  return { node: h(".split.notice", sheet, printing), enter };
}
