// Try it: the live face, and a talk with it by keyboard or by this device's microphone.

import { post } from "../api.js";
import { liveFace } from "../face.js";
import { follow } from "../feed.js";
import { fill, h } from "../kit/dom.js";
import { text } from "../kit/fields.js";
import { button, card, empty, meter, note } from "../kit/parts.js";
import { SoundLine } from "../sound/line.js";
import { correct, teach } from "./knowledge/teach.js";
import { sources } from "./sources.js";

const MOST_BUBBLES = 100;

export function tryPage() {
  const sound = soundControls();
  const face = liveFace({ delayMs: sound.delayMs, trial: true });
  const talk = conversation(sound.beforeTyping);
  const node = h(".split.try", h(".stack", face.node, sound.node), talk.node);

  function enter(signal) {
    face.watch(signal);
    follow("event", talk.notice, signal);
    sound.enter(signal);
  }
  return { node, enter };
}

function soundControls() {
  let line = null;
  let isWanted = true; // the reply is heard here unasked, until that is turned off
  const level = meter("Your microphone’s level");
  const [advice, trouble] = [h("p.quiet"), h(".trouble", { role: "alert" })];
  const speaker = button("Sound here", () => attempt(line ? hangUp : pickUp), {
    picture: "speaker",
  });
  const microphone = button("Speak to it", () => attempt(toggleMicrophone), { picture: "mic" });

  function show() {
    speaker.ariaPressed = String(Boolean(line));
    microphone.ariaPressed = String(Boolean(line?.isListening));
    level.node.hidden = !line?.isListening;
    const lead = line?.isListening ? "Go ahead and speak. " : "";
    fill(advice, `${lead}This visit is yours alone. The kiosk carries on with its own visitors.`);
  }

  async function attempt(act) {
    fill(trouble);
    try {
      await act();
    } catch (error) {
      fill(trouble, note("bad", error.message));
    }
    show();
  }

  async function pickUp() {
    line ??= new SoundLine((reason) => {
      line = null;
      fill(trouble, note("warn", reason));
      show();
    });
    await line.ready;
  }

  function hangUp() {
    line?.close();
    [line, isWanted] = [null, false];
    show();
  }

  async function toggleMicrophone() {
    if (line?.isListening) return line.stopListening();
    const wasOpen = Boolean(line);
    await pickUp();
    await line?.listen(level.show).catch((error) => {
      if (!wasOpen) hangUp();
      throw error;
    });
  }

  function enter(signal) {
    signal.addEventListener("abort", hangUp);
    isWanted = true;
    show();
  }

  return {
    node: h(".card.sound", h(".actions", microphone, speaker, level.node), advice, trouble),
    enter,
    delayMs: () => line?.delayMs ?? 0,
    beforeTyping: () => isWanted && !line && attempt(pickUp),
  };
}

function conversation(beforeTyping) {
  const blank = empty(
    "chat",
    "Say hello",
    "Or ask what a visitor would, such as “When do you close?”",
  );
  const log = h(".talk", { role: "log", "aria-label": "Conversation", tabindex: 0 }, blank);
  const go = button("", null, { type: "submit", look: "primary", picture: "send", name: "Send" });
  const message = text("text", "Your message", {
    placeholder: "Type a question",
    maxlength: 1000,
    enterkeyhint: "send",
    beside: go,
  });
  const echoes = []; // what was typed here and is already shown, until the kiosk reports hearing it
  let [asked, replies] = ["", 0];
  let ending = null; // the last visit, which must be over before the next words are sent

  function add(bubble) {
    blank.remove();
    log.append(bubble);
    if (log.children.length > MOST_BUBBLES) log.firstChild.remove();
    log.scrollTop = log.scrollHeight;
    return bubble;
  }

  const question = (words) =>
    add(h(".bubble.asked", h("span.unseen", "Visitor: "), (asked = words)));

  function reply({ text: said, sources: passages, declined, offered }) {
    const wording = asked;
    replies += 1;
    const mend =
      declined && wording
        ? button("Teach it the answer", () => teach({ questions: [wording] }), {
            picture: "plus",
            look: "bare",
          })
        : button("This was wrong", () => correct(wording, said), { picture: "edit", look: "bare" });
    const footing = !declined && h("p.origin", "Its own words, not from your documents");
    add(
      h(
        ".bubble.replied",
        h("span.unseen", "Reply: "),
        h("p", said),
        offered.length > 0 &&
          h(
            ".actions",
            offered.map(({ label }) => button(label, () => ask(label))),
          ),
        passages.length ? sources(passages) : footing,
        mend,
      ),
    );
  }

  function notice(event) {
    if (!event.trial) return;
    if (event.event === "replied" && event.text) reply(event);
    if (event.event !== "heard" || !event.addressed) return;
    const echo = echoes.indexOf(event.text);
    if (echo < 0) question(event.text);
    else echoes.splice(echo, 1);
  }

  async function send(event) {
    event.preventDefault();
    const words = message.get().trim().replace(/\s+/g, " ");
    if (!words) return;
    message.set("");
    await ask(words);
  }

  async function ask(words) {
    message.explain(null);
    const bubble = question(words);
    echoes.push(words);
    try {
      await beforeTyping();
      await ending;
      const before = replies;
      const answer = await post("/api/talk", { text: words, cut_in: true });
      if (replies === before && answer.text) reply(answer); // the live feed, which is sooner, is down
    } catch (error) {
      bubble.remove();
      message.set(message.get() || words);
      message.explain(error.fields?.text ?? error.message);
    }
  }

  async function startAgain() {
    fill(log, blank);
    ending = post("/api/talk/end").finally(() => (ending = null));
    await ending;
  }

  const aside = button("New visit", startAgain, { picture: "undo", look: "bare" });
  return {
    node: card("Conversation", { aside }, log, h("form.ask", { onsubmit: send }, message.node)),
    notice,
  };
}
