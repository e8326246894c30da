// The guide's step that asks how an emergency will reach a person.

import { get, patch } from "../api.js";
import { h } from "../kit/dom.js";
import { choice, text } from "../kit/fields.js";
import { form, invalid } from "../kit/form.js";
import { loadSettings, published } from "../settings.js";
import { linkPage } from "./health/link.js";

const WAYS = [
  ["link", "On a phone", "Through your own broker and Home Assistant. It reaches a locked phone."],
  ["console", "On this page", "Someone keeps the console open and in sight whenever you are open."],
  ["bell", "By a bell", "One that is wired to the kiosk."],
  ["nobody", "It will not", "Nobody is watching, so its message must say where help is."],
];
const NO_BELL = "No bell is set up on this kiosk. Whoever installs it can wire one.";
const NO_LINK = "The link is not connected yet. Set it up below, or choose another way.";

export function emergenciesStep(goOn) {
  const way = choice(
    "emergencies",
    "When a visitor reports an emergency, how will someone hear?",
    WAYS,
  );
  const message = text("conduct.emergency_message", "In an emergency, it says", {
    rows: 3,
    hint: "Word for word. Say where help is at your venue.",
  });
  const linking = linkPage();
  const showLink = () => (linking.node.hidden = way.get() !== "link");
  way.node.addEventListener("change", showLink);

  async function send() {
    const { version, settings } = await loadSettings();
    if (!way.get()) throw invalid({ emergencies: "Please choose one." });
    if (way.get() === "bell" && !settings.control.staff_line)
      throw invalid({ emergencies: NO_BELL });
    if (way.get() === "link" && !(await get("/api/link")).connected)
      throw invalid({ emergencies: NO_LINK });
    if (message.get() !== settings.conduct.emergency_message)
      published(
        await patch("/api/settings", { version, changes: { [message.name]: message.get() } }),
      );
    await goOn({ emergencies: way.get() });
  }
  const asking = form({ fields: [way, message], send, layout: () => [way.node, message.node] });

  async function enter(signal) {
    const [{ settings }, guide] = await Promise.all([loadSettings(), get("/api/guide")]);
    way.set(way.get() ?? guide.emergencies);
    message.set(message.get() || settings.conduct.emergency_message);
    showLink();
    await linking.enter(signal);
  }
  return {
    node: h(".stack", h(".card", asking), linking.node),
    enter,
    submit: () => asking.requestSubmit(),
  };
}
