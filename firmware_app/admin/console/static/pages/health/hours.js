// Health and use: opening hours, the clock and the time zone.

import { get, put } from "../../api.js";
import { fill, h } from "../../kit/dom.js";
import { select, text, toggle } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { date, sentence, time } from "../../kit/format.js";
import { button, card, note } from "../../kit/parts.js";
import { keepFresh } from "../../kit/polling.js";
import { toast } from "../../kit/toast.js";
import { loadSettings, onSettings, settingsForm } from "../../settings.js";

const DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const EVERY_MS = 20_000;
const NOTICED_MS = 120_000;

/** This device's time, as a kiosk writes it. */
const timeHere = () =>
  new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 19);

export function hoursPage() {
  const clock = clockCard();
  return {
    node: h(".split", hoursCard(), clock.node),
    enter: async (signal) => clock.enter(signal).then(loadSettings),
  };
}

function hoursCard() {
  const on = toggle("hours.on", "Sleep outside opening hours", {
    hint: "The hours that it tells visitors come from your documents, not from here.",
  });
  const days = DAYS.map((day) => text(`hours.${day}`, sentence(day), { placeholder: "Closed" }));
  const copy = () => {
    days.forEach((each) => each.set(days[0].get()));
    days[0].control.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const body = [
    on.node,
    h(
      "p.quiet",
      "Write ",
      h("code", "09:00-17:30"),
      ", or with a break ",
      h("code", "09:00-13:00, 14:00-17:30"),
      ". Leave a closed day empty.",
    ),
    h(
      ".week",
      days.map((each) => each.node),
    ),
    h(".actions", button("Copy Monday to every day", copy)),
  ];
  return card("Opening hours", {}, settingsForm([on, ...days], body).node);
}

function clockCard() {
  const reading = h(".stack.close");
  const zone = select("clock.zone", "Time zone");
  const country = text("answers.country", "Country or region", {
    placeholder: "From the time zone",
    hint: "For the public holidays that your documents name. Give a code such as GB, GB-SCT or US-CA.",
  });
  const wanted = text("now", "Set the date and time", { type: "datetime-local" });
  let isOffered = false;

  function show({ now, zone: inForce, zones }) {
    const isOff =
      Math.abs(new Date(`${now.slice(0, 19)}Z`) - new Date(`${timeHere()}Z`)) > NOTICED_MS;
    const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
    fill(
      reading,
      h("p.clock", h("strong", time(now)), h("span.quiet", `${date(now)} · ${inForce}`)),
      isOff &&
        note(
          "warn",
          `This device says ${time(timeHere())} on ${date(timeHere())}, in ${here}. Check the time zone first, then the clock.`,
        ),
    );
    if (!isOffered)
      zone.offer([
        ["", "The kiosk’s own"],
        ...zones.map((name) => [name, name.replaceAll("_", " ")]),
      ]);
    isOffered = true;
  }

  const refresh = async () => show(await get("/api/clock"));
  async function setTo(now) {
    show(await put("/api/clock", { now }));
    toast("The clock is set.");
  }
  const layout = (go) => [
    wanted.node,
    h(
      ".actions",
      go,
      button("Use this device’s time", () => setTo(timeHere())),
    ),
  ];
  const node = card(
    "Clock",
    { about: "“What’s on today?” depends on it." },
    reading,
    settingsForm([zone, country], [zone.node, country.node]).node,
    form({
      fields: [wanted],
      submit: "Set the clock",
      look: "plain",
      send: ({ now }) => setTo(now),
      layout,
    }),
  );
  onSettings(() => node.isConnected && refresh().catch(() => {}));
  return { node, enter: (signal) => keepFresh(refresh, EVERY_MS, signal) };
}
