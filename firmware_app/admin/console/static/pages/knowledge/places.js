// Knowledge: the places that it can direct visitors to.

import { get, put, remove } from "../../api.js";
import { confirmed, dialog } from "../../kit/dialog.js";
import { fill, h } from "../../kit/dom.js";
import { text } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { icon } from "../../kit/icons.js";
import { button, card, empty, pager, searchBox } from "../../kit/parts.js";
import { toast } from "../../kit/toast.js";
import { keepingTyping } from "./versions.js";

const LIMIT = 25;

export function placesPage() {
  let [places, wanted, offset] = [[], "", 0];
  const list = h("");
  const add = button("Add a place", () => edit({}), { picture: "plus", look: "primary" });
  const pages = pager((to) => show(to));
  const search = searchBox("Search places", async (words) => {
    wanted = words.toLowerCase();
    show(0);
  });

  function show(from = offset) {
    const found = places.filter(({ name, aliases }) =>
      [name, ...aliases].join(" ").toLowerCase().includes(wanted),
    );
    offset = from < found.length ? from : 0;
    const blank = places.length
      ? empty("search", "Nothing matches")
      : empty("pin", "No places yet", "Start with the toilets, the café and the lift.");
    fill(list, found.length ? h("ul.list", found.slice(offset, offset + LIMIT).map(row)) : blank);
    search.hidden = !places.length;
    pages.show(offset, LIMIT, found.length);
  }

  async function refresh() {
    ({ places } = await get("/api/places"));
    show();
  }

  async function edit(place) {
    const saved = await placeDialog(place);
    if (!saved) return;
    await refresh();
    add.focus({ preventScroll: true });
    toast(`Saved. It says: ${saved.text}`);
  }

  function row(place) {
    const { document, version, name, aliases } = place;
    const drop = async () => {
      if (!(await confirmed(`Remove ${name}?`, "It will no longer say where this is.", "Remove")))
        return;
      await remove("/api/places", { document, version, name }).finally(refresh);
      add.focus({ preventScroll: true });
      toast(`Removed ${name}.`);
    };
    const about = [
      aliases.length && `Also called ${aliases.join(", ")}`,
      place.step_free_route && "Has a step-free route",
      place.has_picture && "Has a map",
    ];
    return h(
      "li",
      h("span.disc", icon("pin")),
      h(
        ".words",
        h("strong", name),
        h("span", place.text),
        h("span.quiet", about.filter(Boolean).join(" · ")),
      ),
      h(
        ".actions",
        button("", () => edit(place), { picture: "edit", look: "bare", name: `Edit ${name}` }),
        button("", drop, { picture: "trash", look: "bare", name: `Remove ${name}` }),
      ),
    );
  }
  return {
    node: card(
      "Places",
      { about: "Those found in your documents, and any that you add.", aside: add },
      search,
      list,
      pages.node,
    ),
    enter: refresh,
  };
}

function placeDialog(place) {
  const fields = [
    text("name", "Name"),
    text("where", "Where it is", { hint: "Such as “on the first floor, past the shop”." }),
    text("aliases", "Also called", { hint: "Other names that visitors use, with commas between." }),
    text("kind", "What kind of place", { hint: "Such as café, toilet or gallery." }),
    text("step_free_route", "Step-free route", { rows: 2 }),
  ];
  for (const each of fields) each.set([place[each.name] ?? ""].flat().join(", "));
  const keyOf = ({ document, version, name, text: said }) => ({
    document,
    version,
    was: name,
    said,
  });
  const save = keepingTyping(keyOf(place), async () => {
    const now = (await get("/api/places")).places.find(
      (each) => each.document === place.document && each.name === place.name,
    );
    return now && keyOf(now);
  });
  return dialog(place.name ? `Edit ${place.name}` : "Add a place", (close) => {
    const send = async (typed) => {
      const aliases = typed.aliases
        .split(",")
        .map((each) => each.trim())
        .filter(Boolean);
      close(await save((key) => put("/api/places", { ...typed, aliases, ...key })));
    };
    return form({ fields, submit: "Save the place", send });
  });
}
