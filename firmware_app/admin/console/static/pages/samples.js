// The voice as it would be, before anything is saved.

import { post } from "../api.js";
import { h } from "../kit/dom.js";
import { text } from "../kit/fields.js";
import { button } from "../kit/parts.js";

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
