// Facts that disagree, and the parts of documents that were left out.

import { get, put } from "../../api.js";
import { fill, h } from "../../kit/dom.js";
import { count } from "../../kit/format.js";
import { badge, button, card } from "../../kit/parts.js";

const WHY = { corrected: "Said: your correction", newer: "Said: it is newer" };

/** Hidden while there is nothing to tell. `refresh` resolves with what was found. */
export function checkCard(onChange) {
  const body = h(".stack");
  const about = "To put one right, correct the file and add it again.";
  const node = card("Worth checking", { about }, body);
  node.hidden = true;

  async function refresh() {
    const found = await get("/api/documents/check");
    node.hidden = !found.disagreeing && !found.left_out.length && !found.unfit.length;
    fill(
      body,
      found.unfit.length > 0 && [
        h("h3", "Corrections that no longer fit"),
        h("p.quiet", "The new file has changed these facts, so visitors hear what the file says."),
        h("ul.list", found.unfit.map(unfit)),
        h(
          ".actions",
          button("Clear this list", () => forget(found.unfit)),
        ),
      ],
      found.disagreeing > 0 && [
        h("h3", "Facts that disagree"),
        h("ul.list", found.disagreements.map(disagreement)),
        more(found.disagreeing - found.disagreements.length),
      ],
      found.left_out.length > 0 && [h("h3", "Left out"), h("ul.list", found.left_out.map(leftOut))],
    );
    return found;
  }

  async function forget(corrections) {
    const versions = new Map(corrections.map(({ document, version }) => [document, version]));
    for (const [name, version] of versions)
      await put("/api/document", { name, version, forget_unfit: true }).finally(onChange);
    node.closest("main").focus({ preventScroll: true });
  }
  return { node, refresh };
}

const unfit = ({ document, was, now }) =>
  h(
    "li",
    h(
      ".words",
      h("span.quiet", document),
      was && h("span", `The old file said: ${was}`),
      h("span", `You made it: ${now}`),
    ),
  );

function disagreement({ first, second, settled_by: by }) {
  const side = ({ text, source }, label, tone) =>
    h(".words", h("span.quiet", source), h("span", text), h("span", badge(label, tone)));
  return h(
    "li",
    side(first, WHY[by] ?? "May be said", by ? "teal" : "plain"),
    side(second, by ? "Not said" : "May be said", "plain"),
  );
}

function leftOut({ document, why, count: total, parts }) {
  return h(
    "li",
    h(
      ".words",
      h("strong", `${document}: ${count(total, "part")}, because ${why}`),
      parts.map(({ at, what }) => h("span", at && h("span.quiet", `${at}: `), what)),
      more(total - parts.length),
    ),
  );
}

const more = (left) => left > 0 && h("span.quiet", `and ${left.toLocaleString("en")} more`);

/** A sentence about the documents that have just been added, or "" if all is well. */
export function aboutNew(names, { left_out: leftOut, disagreements, unfit: lost }) {
  const parts = leftOut.filter((each) => names.includes(each.document));
  const total = parts.reduce((sum, each) => sum + each.count, 0);
  const disagrees = disagreements.some(({ first, second }) =>
    [first, second].some((each) => names.includes(each.document)),
  );
  const news = [
    total && `It left out ${count(total, "part")}${parts[1] ? "" : `, because ${parts[0].why}`}.`,
    lost.some(({ document }) => names.includes(document)) && "Not all your corrections still fit.",
    disagrees && "Some facts disagree.",
  ].filter(Boolean);
  return news.length ? `${news.join(" ")} See “Worth checking”.` : "";
}
