// Health and use: the link to the venue's own broker, by which alerts reach a phone.

import { get, patch, post } from "../../api.js";
import { fill, h, whenChanged } from "../../kit/dom.js";
import { amount, password, text, toggle } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { button, card, note } from "../../kit/parts.js";
import { keepFresh } from "../../kit/polling.js";
import { toast } from "../../kit/toast.js";

const EVERY_MS = 3000;

export function linkPage() {
  const on = toggle("on", "Link this kiosk to a broker");
  const secret = password("password", "Broker password", {
    hint: "Leave it empty to keep the one that is saved.",
    autocomplete: "new-password",
  });
  const name = text("name", "This kiosk’s name", {
    hint: "Alerts carry it, such as “Main entrance”.",
  });
  const address = [text("host", "Broker address"), amount("port", "Port")];
  const user = [text("username", "User name"), secret];
  const security = [
    toggle("tls", "Encrypt the connection", {
      hint: "Without this, anyone on the network can read the password and the alerts.",
    }),
    text("authority", "Its authority’s certificate", {
      rows: 3,
      hint: "Paste it here if the broker’s certificate is home-made.",
      spellcheck: "false",
    }),
  ];
  const words = toggle("sends_words", "Send what the visitor said with an alert", {
    hint: "Only for an emergency, a complaint or a fault. Print the visitors’ notice again.",
  });
  const several = [
    text("key", "Venue key", {
      hint: "Kiosks with the same key see one another. Copy it from the first to the others.",
      spellcheck: "false",
    }),
    toggle("follows", "Take what other kiosks publish", {
      hint: "Their notices, knowledge and persona then replace this kiosk’s own.",
    }),
  ];
  const fields = [on, name, ...address, ...user, ...security, words, ...several];
  const nodes = (some) => some.map((each) => each.node);

  const state = h("", { role: "status" });
  const test = button("Send a test alert", async () => {
    await post("/api/link/test");
    toast("The broker has it. Check that it reached the phone.");
  });
  const showState = whenChanged(state, ({ on: isOn, connected, trouble }) =>
    connected
      ? note("good", "Connected. Alerts go to the broker.")
      : isOn
        ? note("bad", trouble ?? "Connecting…")
        : note("warn", "The link is off, so alerts reach only an open console or a wired bell."),
  );
  function show({ on: isOn, connected, trouble }) {
    showState({ on: isOn, connected, trouble });
    test.hidden = !connected;
  }

  let isFilled = false;
  function adopt(link) {
    for (const each of fields) each.set(link[each.name] ?? "");
    isFilled = true;
  }
  async function send({ password: typed, ...rest }) {
    const isGiven = typed || !rest.username;
    const saved = await patch("/api/link", isGiven ? { ...rest, password: typed } : rest);
    adopt(saved);
    show(saved);
    state.scrollIntoView({ block: "center" });
  }
  const layout = (go) => [
    on.node,
    name.node,
    h(".columns.top", nodes(address)),
    h(".columns.top", nodes(user)),
    nodes(security),
    words.node,
    h("h3", "Several kiosks"),
    nodes(several),
    h(".actions", go),
  ];
  const about =
    "Your own MQTT broker, such as Mosquitto, passes alerts on. In Home Assistant each kiosk appears by itself, and can ring a phone.";
  const node = card(
    "Alerts on a phone",
    { about, aside: test },
    state,
    form({ fields, submit: "Save and connect", send, layout }),
  );

  async function refresh() {
    const link = await get("/api/link");
    if (!isFilled) adopt(link);
    show(link);
  }
  return { node, enter: (signal) => keepFresh(refresh, EVERY_MS, signal) };
}
