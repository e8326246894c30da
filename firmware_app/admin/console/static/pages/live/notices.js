// Live: what is different for a day or a few.

import { get, post, remove } from "../../api.js";
import { fill, h } from "../../kit/dom.js";
import { text, toggle } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { day } from "../../kit/format.js";
import { button, card } from "../../kit/parts.js";
import { keepFresh } from "../../kit/polling.js";
import { toast } from "../../kit/toast.js";

const EVERY_MS = 15_000;

function daysOf({ first_day: first, last_day: last }, today) {
  if (first === last) return first === today ? "Today only" : `On ${day(first)}`;
  return first <= today ? `Until ${day(last)}` : `From ${day(first)} until ${day(last)}`;
}

export function noticesCard() {
  const list = h("");
  const words = text("text", "Notice", { placeholder: "The café is closed today." });
  const days = [
    text("first_day", "First day", { type: "date" }),
    text("last_day", "Last day", { type: "date" }),
  ];
  const everywhere = toggle("everywhere", "On every kiosk");
  everywhere.set(true);
  let shown;

  async function refresh() {
    const { notices, today, linked } = await get("/api/notices");
    everywhere.node.hidden = !linked;
    // Drawing the same list again would take the focus from its buttons.
    if (shown === (shown = JSON.stringify([notices, today]))) return;
    const rows = notices.map((notice) => row(notice, today));
    fill(list, rows.length > 0 && h("ul.list", rows));
  }

  function row(notice, today) {
    const drop = async () => {
      await remove("/api/notices", { number: notice.number }).finally(refresh);
      node.querySelector("h2").focus();
      toast("Removed. It answers from your documents again.");
    };
    return h(
      "li",
      h(
        ".words",
        h("strong", notice.text),
        h("span.quiet", daysOf(notice, today), notice.everywhere && " · On every kiosk"),
      ),
      h(
        ".actions",
        button("", drop, { picture: "trash", look: "bare", name: `Remove: ${notice.text}` }),
      ),
    );
  }

  async function send(typed) {
    const [first, last] = days.map((each) => each.get() || null);
    await post("/api/notices", {
      text: typed.text,
      first_day: first,
      last_day: last,
      everywhere: !everywhere.node.hidden && everywhere.get(),
    });
    await refresh();
    toast("Posted. Visitors who ask about it will hear it.");
  }

  const layout = (go) => [
    words.node,
    h(
      "details",
      h("summary", "Not just for today"),
      h(
        ".columns.narrow",
        days.map((each) => each.node),
      ),
    ),
    everywhere.node,
    h(".actions", go),
  ];
  const node = card(
    "Notices",
    { about: "A notice overrules your documents on what it names, and ends by itself." },
    list,
    form({ fields: [words, ...days], submit: "Post the notice", send, layout, reset: true }),
  );
  return { node, enter: (signal) => keepFresh(refresh, EVERY_MS, signal) };
}
