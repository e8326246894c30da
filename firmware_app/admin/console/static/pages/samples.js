// The face and the voice as they would be, before anything is saved.

import { post } from "../api.js";
import { fill, h } from "../kit/dom.js";
import { colour, text } from "../kit/fields.js";
import { button, card } from "../kit/parts.js";
import { portrait } from "./presets.js";

const COLOURS = { skin: "Face", eyes: "Eyes", accent: "Trim", background: "Backdrop" };

/** `name` and `role` are the fields whose words go under the picture. */
export function lookCard(name, role) {
  const keys = Object.keys(COLOURS);
  const colours = keys.map((key) => colour(`look.${key}`, COLOURS[key]));
  const picture = h("img", { alt: "The face, in the chosen colours", width: 640, height: 480 });
  const caption = h("figcaption");

  // One picture at a time, so that dragging through the colours builds no queue on the kiosk.
  function repaint() {
    const source = portrait(Object.fromEntries(keys.map((key, at) => [key, colours[at].get()])));
    if (picture.isConnected && picture.complete && picture.getAttribute("src") !== source)
      picture.src = source;
  }
  picture.addEventListener("load", repaint);

  function preview() {
    fill(caption, h("strong", name.get()), h("span", role.get()));
    repaint();
  }
  const swatches = h(
    ".swatches",
    colours.map((each) => each.node),
  );
  return {
    node: card("Look", {}, h("figure.portrait", picture, caption), swatches),
    colours,
    preview,
  };
}

/** It speaks as `fields` stand. `onRefusal` is told if one of them will not do. */
export function voiceSample(fields, onRefusal) {
  const words = text("text", "Words to try", { placeholder: "Leave empty for a greeting" });
  const player = h("audio");
  const playSample = async () => {
    const changes = Object.fromEntries(fields.map((each) => [each.name, each.get()]));
    try {
      const sound = await post(
        "/api/voices/sample",
        { text: words.get().trim() || undefined, changes },
        { asFile: true },
      );
      words.explain(null);
      URL.revokeObjectURL(player.src);
      player.src = URL.createObjectURL(sound);
    } catch (error) {
      return error.fields?.text ? words.explain(error.fields.text) : onRefusal(error);
    }
    await player.play();
  };
  const hear = button("Hear a sample", playSample, { picture: "play" });
  words.control.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    hear.click();
  });

  return [words.node, h(".actions", hear), player];
}
