// The passages that a reply's facts came from.

import { h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";

const TYPED = "answer: "; // how the kiosk names the document of a typed answer
const NOTICE = /^notice: \d+$/;

export function origin({ document, heading }) {
  if (document.startsWith(TYPED)) return "Your typed answer";
  if (NOTICE.test(document)) return "Your notice";
  return [document, heading?.replaceAll(" > ", " › ")].filter(Boolean).join(" › ");
}

export function sources(passages) {
  return passages.map((each) =>
    h(
      "details.source",
      h("summary", icon("file"), h("span", origin(each))),
      h("blockquote", each.text),
    ),
  );
}

/** A reply from before `by_staff` was kept shows it by its cause. */
export const isByStaff = ({ by_staff: isTheirs, cause }) =>
  isTheirs ?? /^announcement \((words|reply|answer)\)/.test(cause);
