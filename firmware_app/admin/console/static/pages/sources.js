// The passages that a reply's facts came from.

import { h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";

const TYPED = "answer: "; // how the kiosk names the document of a typed answer

export const origin = ({ document, heading }) =>
  document.startsWith(TYPED)
    ? "Your typed answer"
    : [document, heading?.replaceAll(" > ", " › ")].filter(Boolean).join(" › ");

export function sources(passages) {
  return passages.map((each) =>
    h(
      "details.source",
      h("summary", icon("file"), h("span", origin(each))),
      h("blockquote", each.text),
    ),
  );
}
