// People: who has asked to be remembered, to what they agreed, and until when.

import { address, download, get, remove } from "../../api.js";
import { confirmed } from "../../kit/dialog.js";
import { fill, h } from "../../kit/dom.js";
import { count, date } from "../../kit/format.js";
import { badge, button, card, empty, facts, latest, pager, searchBox } from "../../kit/parts.js";
import { toast } from "../../kit/toast.js";

const LIMIT = 20;

export function rememberedPage() {
  const query = { search: "", offset: 0, limit: LIMIT };
  const [list, tally] = [h(""), h("span", { role: "status" })];
  const pages = pager((offset) => load({ offset }).then(() => node.scrollIntoView()));
  const search = searchBox("Search by name", (words) => load({ search: words, offset: 0 }));
  const node = card("Remembered visitors", { about: tally, aside: search }, list, pages.node);

  const load = latest(
    (change) => get("/api/people", Object.assign(query, change)),
    ({ total, people }) => {
      if (total && !people.length) return load({ offset: Math.max(0, query.offset - LIMIT) });
      const blank = query.search
        ? empty(
            "search",
            "Nobody by that name",
            "People may have given a nickname. They can also say “forget me” at the kiosk.",
          )
        : empty(
            "people",
            "Nobody is remembered",
            "An adult who says “remember me” at the kiosk, and agrees to the terms, appears here.",
          );
      fill(
        tally,
        `${count(total, "person", "people")}${query.search ? " found" : ", last seen first"}`,
      );
      fill(list, total ? h("ul.list", people.map(row)) : blank);
      pages.show(query.offset, LIMIT, total);
    },
  );

  function row(person) {
    const { id } = person;
    const name = person.name || "No name given";
    const erase = async () => {
      const words =
        "Their name, voiceprint, code and all that they told it are erased, from the kiosk’s backups too. This cannot be undone.";
      if (!(await confirmed(`Erase ${name}?`, words, "Erase for good"))) return;
      await remove("/api/person", { id }).finally(load);
      node.querySelector("h2").focus({ preventScroll: true });
      toast(`${name} has been erased.`);
    };
    const consent = h(
      "details",
      h("summary", `Agreed on ${date(person.consented_at)}`),
      facts([
        ["The terms", h("blockquote", person.consent)],
        ["Record", id],
      ]),
    );
    return h(
      "li.person",
      h("span.disc", { "aria-hidden": "true" }, [...name][0].toUpperCase()),
      h(
        ".words",
        h(
          ".actions",
          h("strong", name),
          person.has_voiceprint && badge("Voiceprint", "teal"),
          person.has_code && badge("Code"),
        ),
        h(
          ".actions.quiet",
          h("span", `Last seen ${date(person.seen_at)}`),
          h("span", `Expires ${date(person.expires_at)}`),
        ),
        consent,
      ),
      h(
        ".actions",
        button("Export", () => download(address("/api/person", { id })), {
          picture: "download",
          look: "bare",
          name: `Export ${name}`,
        }),
        button("Erase", erase, { picture: "trash", look: "bare", name: `Erase ${name}` }),
      ),
    );
  }
  return { node, enter: () => load() };
}
