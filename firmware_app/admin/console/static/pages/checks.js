// Checks of the kiosk's own microphone, loudspeaker and camera.

import { get, post } from "../api.js";
import { fill, h, whenChanged } from "../kit/dom.js";
import { count } from "../kit/format.js";
import { icon } from "../kit/icons.js";
import { badge, button, meter } from "../kit/parts.js";
import { keepFresh } from "../kit/polling.js";
import { toast } from "../kit/toast.js";

const EVERY_MS = 400;
const QUIETEST_DB = -70;
const ABSENT = "None is plugged in, or it is switched off in the settings.";

export const loudness = (db) => 1 - (db ?? QUIETEST_DB) / QUIETEST_DB;

function check(picture, title, advice, without, test) {
  const [state, words] = [h("span"), h(".stack.close")];
  const node = h(
    ".card.check",
    h("header", h("span.disc", icon(picture)), h("", h("h2", title), state)),
    words,
    test,
  );
  const showState = whenChanged(state, ([ok, trouble]) =>
    ok ? badge("Working", "good") : badge(trouble ? "Not working" : "None found", "warn"),
  );
  const showWords = whenChanged(words, ([ok, detail]) => [
    h("p", ok ? advice : without),
    detail && h("p.quiet", detail),
  ]);
  const show = ({ ok, trouble, in_use: name }) => {
    showState([ok, trouble]);
    showWords([ok, ok ? name && `In use: ${name}` : (trouble ?? ABSENT)]);
    test.hidden = !ok;
  };
  return { node, show };
}

/** `onFound` is given each answer of /api/checks. */
export function deviceChecks(onFound) {
  const [level, seen] = [meter("The kiosk microphone’s level"), h("strong")];
  const sayAloud = async () => {
    await post("/api/checks/speaker");
    toast("It is speaking now. If you hear nothing, check the volume and the cable.");
  };
  const cards = {
    microphone: check(
      "mic",
      "Microphone",
      "Speak near the kiosk. The bar should jump.",
      "Visitors can still tap the screen.",
      level.node,
    ),
    speaker: check(
      "speaker",
      "Loudspeaker",
      "Press the button, and listen.",
      "Visitors can still read the captions.",
      h(".actions", button("Play a test", sayAloud, { picture: "play" })),
    ),
    camera: check(
      "camera",
      "Camera",
      "Stand in front of the kiosk. No picture is sent or stored.",
      "It works without one, but cannot see who comes up.",
      seen,
    ),
  };

  async function refresh() {
    const checks = await get("/api/checks");
    for (const [name, each] of Object.entries(cards)) each.show(checks[name]);
    onFound?.(checks);
    level.show(loudness(checks.microphone.level_db));
    fill(
      seen,
      checks.camera.people
        ? `It sees ${count(checks.camera.people, "person", "people")}.`
        : "It sees nobody.",
    );
  }
  return {
    node: h(
      ".columns.checks",
      Object.values(cards).map((each) => each.node),
    ),
    enter: (signal) => keepFresh(refresh, EVERY_MS, signal),
  };
}
