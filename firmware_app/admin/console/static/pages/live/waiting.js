// Live: the calls for staff and the approvals that wait for the operator.

import { headline } from "../../alerts.js";
import { fill, h, keyedRows } from "../../kit/dom.js";
import { text } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { moment } from "../../kit/format.js";
import { icon } from "../../kit/icons.js";
import { badge, button, card } from "../../kit/parts.js";
import { command } from "./command.js";

const MOST_SHOWN = 20;
const DEALT_WITH = "A member of staff has dealt with this.";

export function waitingCard() {
  const [approvals, calls, more] = [h("ul.list"), h("ul.list"), h("p.quiet")];
  const node = card("Waiting for you", {}, approvals, calls, more);
  const showApprovals = keyedRows(approvals, ({ number }) => number, approvalRow);
  const showCalls = keyedRows(calls, ({ number }) => number, callRow);
  node.classList.add("waiting");
  node.hidden = true;

  function show(status) {
    const urgency = ({ progress, matter }) =>
      2 * (progress === "waiting") + (matter === "emergency");
    const sorted = status.escalations.toSorted(
      (a, b) => urgency(b) - urgency(a) || b.number - a.number,
    );
    const hadFocus = node.contains(document.activeElement);
    showApprovals(status.approvals);
    showCalls(sorted.slice(0, MOST_SHOWN));
    more.hidden = sorted.length <= MOST_SHOWN;
    fill(more, `And ${sorted.length - MOST_SHOWN} older ones.`);
    node.hidden = !status.approvals.length && !sorted.length;
    if (hadFocus && (node.hidden || !node.contains(document.activeElement)))
      node.closest("main").focus({ preventScroll: true });
  }
  return { node, show };
}

function approvalRow({ number, kind, proposal, heard }) {
  const rule = (verdict) => () => command(verdict, { what: number });
  const words = h(
    ".words",
    h("strong", kind === "reply" ? "May it say this?" : "May it do this?"),
    heard && h("span.quiet", `The visitor said: “${heard}”`),
    h("blockquote", proposal),
  );
  const rulings = h(
    ".actions",
    button("Allow", rule("allow"), { look: "primary" }),
    button("Deny", rule("deny")),
  );
  return { node: h("li", h("span.disc.warn", icon("question")), words, rulings) };
}

function callRow({ number, matter, kind, raised_at: at, detail }) {
  const [state, said] = [h("span"), h("span")];
  const reply = text("text", "Your reply, which it speaks aloud", {
    placeholder: "I’m on my way.",
  });
  const markSeen = async () => {
    await command("seen", { number });
    reply.focus();
  };
  const seen = button("I’ve seen it", markSeen);
  const close = button("Dealt with", () => command("answer", { number, text: DEALT_WITH }), {
    look: "bare",
  });
  const layout = (go) => h(".inline", reply.node, go, seen, close);
  const answering = form({
    fields: [reply],
    submit: "Reply",
    send: (typed) => command("answer", { number, ...typed }),
    layout,
  });
  const words = h(
    ".words",
    h(".actions", h("strong", headline({ matter, kind })), state),
    h("span.quiet", [moment(at), detail].filter(Boolean).join(" · ")),
    said,
  );

  function update({ progress, heard, in_visit: isThere }) {
    seen.hidden = progress !== "waiting";
    close.hidden = isThere && matter !== "fault";
    fill(state, seen.hidden ? badge("Seen") : badge("New", "bad"));
    fill(said, heard && h("blockquote", heard), !isThere && h("span.quiet", "That visit has ended."));
  }
  return { node: h("li", h("span.disc.bad", icon("bell")), words, answering), update };
}
