// The screen as it would be, before anything is saved: the character, its colours and the logo.

import { post } from "../api.js";
import { fill, h } from "../kit/dom.js";
import { choice, colour, field, text, toggle } from "../kit/fields.js";
import { filePicker } from "../kit/job.js";
import { announce } from "../kit/lists.js";
import { busy, button, card, soon } from "../kit/parts.js";
import { portrait } from "./presets.js";

const CHARACTERS = {
  elf: "Elf",
  owl: "Owl",
  concierge: "Concierge",
  bear: "Bear",
  eyes: "Eyes only",
};
const COLOURS = { skin: "Face", eyes: "Eyes", accent: "Trim", background: "Backdrop" };
const LOGO_MB = 5;
const SETTLE_MS = 600;

const nodes = (fields) => fields.map((each) => each.node);
const valuesOf = (fields) =>
  Object.fromEntries(fields.map((each) => [each.name.split(".")[1], each.get()]));

/** `name` is the field whose words are on the name tag. */
export function lookCards(name) {
  const faces = Object.entries(CHARACTERS).map(([id, title]) => [
    id,
    title,
    "",
    h("img", { alt: "", width: 640, height: 480 }),
  ]);
  const character = choice("look.character", "Appearance", faces);
  character.control.classList.add("portraits", "small");
  const colours = Object.entries(COLOURS).map(([key, label]) => colour(`look.${key}`, label));
  const logo = logoField();
  const idleLine = text("look.idle_line", "Idle line", {
    hint: "Shown under “Hello there!” while it waits for a visitor.",
    placeholder: "Talk to me. I’d love to chat.",
    maxlength: 80,
  });
  const attract = toggle("look.attract", "Show what’s on while nobody is there", {
    hint: "Today’s events and things to ask take turns with the idle line.",
  });
  const picture = h("img", { alt: "The screen, as it would look", width: 800, height: 480 });

  // One picture at a time, so that dragging through the colours builds no queue on the kiosk.
  // An empty value is sent too, since the kiosk would otherwise show the one that is saved.
  function repaint() {
    const query = new URLSearchParams(valuesOf([name, character, ...colours, logo, idleLine]));
    if (picture.isConnected && picture.complete) point(picture, `/api/screen.jpg?${query}`);
  }
  picture.addEventListener("load", repaint);
  const recolour = () => {
    for (const [id, , , face] of faces)
      point(face, portrait({ ...valuesOf(colours), character: id }));
  };
  const recolourSoon = soon(recolour, SETTLE_MS);

  function preview() {
    repaint();
    if (picture.isConnected) (faces[0][3].src ? recolourSoon : recolour)();
  }
  return {
    face: card("Look", {}, h(".portrait", picture), character.node, h(".swatches", nodes(colours))),
    screen: card("On the screen", {}, nodes([logo, idleLine, attract])),
    fields: [character, ...colours, logo, idleLine, attract],
    preview,
  };
}

function point(picture, source) {
  if (picture.getAttribute("src") !== source) picture.src = source;
}

/** A file goes to the kiosk at once. The field holds its name there, to be saved with the rest. */
function logoField() {
  let chosen = "";
  const state = h("span.quiet", { role: "status" });
  const picker = filePicker("Choose a logo", ([file]) => busy(choose, () => send(file)), {
    accept: "image/png,image/jpeg,image/gif,image/webp",
  });
  const choose = picker.node.firstChild;
  const remove = button("Remove the logo", () => change(""), { picture: "trash", look: "bare" });
  const set = (value) => {
    chosen = value;
    remove.hidden = !value;
    fill(state, value ? "It is in the picture above." : "None yet");
  };
  const made = field("look.logo", "Logo", h(".actions", picker.node, remove, state), {
    hint: `PNG, JPEG, GIF or WebP, up to ${LOGO_MB} MB. A see-through background looks best.`,
    group: true,
    get: () => chosen,
    set,
    describe: (value) => (value ? "another logo" : "no logo"),
  });

  function change(value) {
    set(value);
    made.explain(null);
    choose.focus();
    announce(made.node);
  }

  async function send(file) {
    if (file.size > LOGO_MB * 1e6)
      return made.explain(`The logo is over ${LOGO_MB} MB. Save it smaller.`);
    try {
      change((await post("/api/logo", file)).logo);
    } catch (error) {
      made.explain(error.message);
    }
  }
  return made;
}
