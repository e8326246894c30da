// The dialog in which a place is added or edited.

import { address, get, post, put } from "../../api.js";
import { dialog } from "../../kit/dialog.js";
import { fill, h } from "../../kit/dom.js";
import { field, select, text } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { filePicker } from "../../kit/job.js";
import { button } from "../../kit/parts.js";
import { keepingTyping } from "./versions.js";

// The kiosk counts degrees from the way that it faces, and a visitor faces the other way.
const WAYS = [
  [180, "Ahead of them, past the kiosk"],
  [135, "Ahead and to their left"],
  [90, "To their left"],
  [45, "Behind them, to the left"],
  [0, "Behind them"],
  [315, "Behind them, to the right"],
  [270, "To their right"],
  [225, "Ahead and to their right"],
];

const nearest = (degrees) => (Math.round(degrees / 45) * 45 + 360) % 360;
export const wayOf = (degrees) => WAYS.find(([each]) => each === nearest(degrees))[1];

/** `place` is as the kiosk lists it, or proposes it. Resolves with the place as saved. */
export function placeDialog(place) {
  const words = [
    text("name", "Name"),
    text("where", "Where it is", { hint: "Such as “on the first floor, past the shop”." }),
    text("aliases", "Also called", { hint: "Other names that visitors use, with commas between." }),
    text("kind", "What kind of place", { hint: "Such as café, toilet or gallery." }),
    text("step_free_route", "Step-free route", { rows: 2 }),
  ];
  for (const each of words) each.set([place[each.name] ?? ""].flat().join(", "));
  const direction = select("degrees", "Direction", {
    hint: "For a visitor who is facing this kiosk. It points that way.",
    options: [["", "Do not point"], ...WAYS.map(([degrees, way]) => [String(degrees), way])],
  });
  const shown = (place.degrees ?? null) === null ? "" : String(nearest(place.degrees));
  direction.set(shown);
  const map = mapField(place);

  const keyOf = ({ document, version, name, text: said }) =>
    document ? { document, version, was: name, said } : {};
  const save = keepingTyping(keyOf(place), async () => {
    const now = (await get("/api/places")).places.find(
      (each) => each.document === place.document && each.name === place.name,
    );
    return now && keyOf(now);
  });
  return dialog(place.document ? `Edit ${place.name}` : "Add a place", (close) => {
    const send = async ({ degrees, map: chosen, ...typed }) => {
      const aliases = typed.aliases.split(",").map((each) => each.trim());
      const given = { ...typed, aliases: aliases.filter(Boolean) };
      if (degrees !== shown) given.degrees = degrees === "" ? null : +degrees;
      if (chosen !== undefined) given.map = chosen && (await post("/api/places/map", chosen)).map;
      close(await save((key) => put("/api/places", { ...given, ...key })));
    };
    return form({ fields: [...words, direction, map], submit: "Save the place", send });
  });
}

/** Its value is a new file, "" once the map is removed, and otherwise undefined. */
function mapField({ name, version, has_picture: hasOne }) {
  let chosen;
  const preview = h("");
  const choose = (file) => {
    chosen = file;
    fill(preview, file && h("span.quiet", file.name));
    drop.hidden = !file;
  };
  const picker = filePicker("Choose a map", ([file]) => choose(file), { accept: "image/*" });
  const drop = button("Remove the map", () => (choose(""), picker.node.firstChild.focus()), {
    look: "bare",
  });
  drop.hidden = !hasOne;
  const src = address("/api/places/map", { name, version });
  fill(preview, hasOne && h("img.map", { src, alt: `The map of ${name}` }));
  return field(
    "map",
    "Map or photograph",
    h(".stack.close", preview, h(".actions", picker.node, drop)),
    {
      hint: "It is shown beside the answer, and may be small, so keep it simple.",
      group: true,
      get: () => chosen,
    },
  );
}
