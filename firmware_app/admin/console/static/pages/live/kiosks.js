// Live: the other kiosks on the broker, and publishing to them.

import { get, post, remove } from "../../api.js";
import { agreed } from "../../changes.js";
import { fill, h, keyedRows, whenChanged } from "../../kit/dom.js";
import { text, toggle } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { count, moment, number } from "../../kit/format.js";
import { jobBar } from "../../kit/job.js";
import { badge, button, card, empty, link, note } from "../../kit/parts.js";
import { keepFresh } from "../../kit/polling.js";
import { toast } from "../../kit/toast.js";
import { teach } from "../knowledge/teach.js";

const EVERY_MS = 2000;
const MODES = { running: "On duty", paused: "Paused", stopped: "Stopped", asleep: "Asleep" };
const PARTS = [
  ["notices", "Notices", "This kiosk’s notices are added to theirs."],
  [
    "knowledge",
    "Knowledge",
    "Documents and answers replace theirs of the same names, and whatever was published before and has since been removed here goes. Their own places, corrections and directions stay.",
  ],
  ["persona", "Persona", "The character, look, voice, limits and privacy settings replace theirs."],
];

export function kiosksPage() {
  const [news, list] = [h("", { role: "status" }), h("ul.list")];
  const showRows = keyedRows(
    list,
    ({ id }) => id,
    (kiosk) => kioskRow(kiosk, refresh),
  );
  const showNews = whenChanged(news, ([isOn, connected, fault, isAlone]) => [
    !isOn && [
      empty(
        "screen",
        "This kiosk is not linked",
        "Link your kiosks to one broker to see them all here.",
      ),
      h(".actions", link("#/health/alerts", "Set up the link")),
    ],
    isOn && !connected && note("bad", "The broker is out of reach. Every kiosk goes on by itself."),
    fault && note("warn", fault),
    connected &&
      isAlone &&
      empty("screen", "No other kiosk yet", "Give each one the same venue key."),
  ]);
  const publishing = publishCard();

  async function refresh() {
    const { on, connected, fault, kiosks } = await get("/api/kiosks");
    showNews([on, connected, fault, !kiosks.length]);
    showRows(kiosks.toSorted((a, b) => Boolean(b.alerts.length) - Boolean(a.alerts.length)));
    publishing.hidden = !on;
  }
  const node = h(".split", card("Other kiosks", {}, news, list), publishing);
  return { node, enter: (signal) => keepFresh(refresh, EVERY_MS, signal) };
}

function kioskRow({ id }, refresh) {
  const [head, alerts, questions] = [h(".stack.close"), h(".stack.close"), h("")];
  const forget = async () => {
    await remove("/api/kiosks", { kiosk: id });
    await refresh();
    toast("Removed. It will be listed again if it comes back.");
  };
  const showHead = whenChanged(head, ({ name, online, heard_at: at, mode, troubles, behind }) => [
    h(
      ".actions",
      h("strong", name),
      online
        ? badge(MODES[mode], mode === "running" ? "good" : "plain")
        : badge("Out of reach", "bad"),
      behind.length > 0 && badge(`Yet to take the ${behind.join(" and ")}`, "warn"),
      !online && button("Remove", forget, { look: "bare", name: `Remove ${name}` }),
    ),
    !online && h("span.quiet", `Last heard from ${moment(at)}.`),
    troubles.map((words) => h("span.quiet", words)),
  ]);
  const showAlerts = keyedRows(
    alerts,
    (each) => each.id,
    (each) => alertRow(id, each),
  );
  const showQuestions = whenChanged(
    questions,
    ([total, asked]) =>
      total > 0 &&
      h(
        "details",
        h("summary", count(total, "unanswered question")),
        asked.map(([question, times]) =>
          h(
            ".actions.apart",
            h("span", `${question} (${number(times)})`),
            button("Teach", () => teach({ questions: [question] }), {
              look: "bare",
              name: `Teach: ${question}`,
            }),
          ),
        ),
        h("p.quiet", "Teach them here, and then publish the knowledge."),
      ),
  );
  function update(kiosk) {
    showHead({
      ...kiosk,
      alerts: null,
      unanswered: null,
      heard_at: !kiosk.online && kiosk.heard_at,
    });
    showAlerts(kiosk.alerts);
    showQuestions([kiosk.unanswered_count, kiosk.unanswered]);
  }
  return { node: h("li", h(".words.stack.close", head, alerts, questions)), update };
}

function alertRow(kiosk, { message, raised_at: at, heard, token }) {
  const respond = async (given) => {
    await post("/api/kiosks/respond", { kiosk, token, ...given });
    toast("Sent to that kiosk.");
  };
  const reply = text("text", "Your reply, which it speaks aloud", {
    placeholder: "I’m on my way.",
  });
  const seen = button("I’ve seen it", () => respond({ do: "seen" }));
  const close = button("Dealt with", () => respond({ do: "answer" }), { look: "bare" });
  const answering = form({
    fields: [reply],
    submit: "Reply",
    send: (typed) => respond({ do: "answer", ...typed }),
    layout: (go) => h(".inline", reply.node, go, seen, close),
  });
  const words = [h("strong", message), h("p", moment(at)), heard && h("blockquote", heard)];
  return {
    node: h(".stack.close", note("bad", words), answering),
    update: ({ progress }) => (seen.hidden = progress !== "waiting"),
  };
}

function publishCard() {
  const fields = PARTS.map(([name, label, hint]) => toggle(name, label, { hint }));
  const job = jobBar();
  async function send(chosen) {
    const parts = PARTS.filter(([name]) => chosen[name]);
    if (!parts.length) throw new Error("Choose what to publish.");
    const effects = parts.map(([, , effect]) => h("p", effect));
    if (!(await agreed("Publish to every kiosk?", effects, "Publish"))) return;
    fill(job.node);
    await job.run("/api/kiosks/publish", { parts: parts.map(([name]) => name) });
    job.say("good", "Published. A kiosk that is off will catch up.");
  }
  return card("Publish to them", {}, form({ fields, submit: "Publish…", send }), job.node);
}
