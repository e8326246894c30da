// Live: its past replies, to be searched when someone complains.

import { get } from "../../api.js";
import { follow } from "../../feed.js";
import { fill, h, keyedRows } from "../../kit/dom.js";
import { text } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { moment } from "../../kit/format.js";
import { badge, button, card, empty, latest, soon } from "../../kit/parts.js";
import { correct } from "../knowledge/teach.js";
import { isByStaff, origin } from "../sources.js";
import { showTrace } from "./trace.js";

const LISTED = 50;
const SETTLE_MS = 700; // a turn is written just after its last word

export function repliesPage() {
  let query = {};
  const [list, foot] = [h("ul.list"), h("")];
  const showRows = keyedRows(list, ({ number }) => number, row);
  const load = latest(
    () => get("/api/trace", { last: LISTED, ...query }),
    ({ turns }) => {
      showRows(turns.toReversed());
      const isSearch = Object.values(query).some(Boolean);
      const blank = isSearch
        ? empty("search", "No reply matches")
        : empty("chat", "No replies yet", "Each one is listed here, with where it came from.");
      fill(
        foot,
        !turns.length && blank,
        turns.length === LISTED &&
          h("p.quiet", `These are the last ${LISTED}. Search or give dates to see earlier ones.`),
      );
    },
  );

  const fields = [
    text("said", "It said", { type: "search" }),
    text("since", "From", { type: "datetime-local" }),
    text("until", "Until", { type: "datetime-local" }),
  ];
  const send = (typed) => {
    query = { ...typed, said: typed.said.trim() };
    return load();
  };
  const search = form({
    fields,
    submit: "Search",
    look: "plain",
    picture: "search",
    send,
    layout: (go) =>
      h(
        ".inline",
        fields.map((each) => each.node),
        go,
      ),
  });
  const node = card(
    "Past replies",
    {
      about:
        "A visitor’s own words are not kept past their visit. Where it echoed them, you see […].",
    },
    search,
    list,
    foot,
  );

  function enter(signal) {
    const refresh = soon(() => signal.aborted || load().catch(() => {}), SETTLE_MS);
    follow("event", ({ event }) => ["said", "replied"].includes(event) && refresh(), signal);
    return load();
  }
  return { node, enter };
}

function row({ number, at, said, sources, interrupted, ...rest }) {
  const isStaffs = isByStaff(rest);
  async function mend() {
    const [turn] = (await get("/api/trace", { number })).turns;
    const asked = turn?.during_visit?.heard ?? "";
    await correct(asked, said);
  }
  const documents = [...new Set(sources.map(({ document }) => origin({ document })))];
  const about = h(
    ".actions",
    h("span.quiet", moment(at)),
    documents.map((name) => badge(name, "teal")),
    isStaffs && badge("Your staff’s words", "teal"),
    interrupted && badge("Interrupted"),
  );
  return {
    node: h(
      "li",
      h(".words", h("span", said || "(Nothing was said.)"), about),
      h(
        ".actions",
        said &&
          !isStaffs &&
          button("This was wrong", mend, { look: "bare", name: `This was wrong: reply ${number}` }),
        button("Why?", () => showTrace(number), { name: `Why? Reply ${number}` }),
      ),
    ),
  };
}
