// Knowledge: the places that it can direct visitors to.

import { get, remove } from "../../api.js";
import { confirmed } from "../../kit/dialog.js";
import { fill, h } from "../../kit/dom.js";
import { icon } from "../../kit/icons.js";
import { button, card, empty, pager, searchBox } from "../../kit/parts.js";
import { toast } from "../../kit/toast.js";
import { placeDialog, wayOf } from "./place-form.js";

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

  const proposals = h("ul.list");
  const proposing = card(
    "Your documents also mention",
    { about: "Add one to give it a direction, a map and other names." },
    proposals,
  );

  const proposal = (place) =>
    h(
      "li",
      h(".words", h("strong", place.name), h("span", place.text), h("span.quiet", place.source)),
      button("Add", () => edit(place), { picture: "plus", name: `Add ${place.name}` }),
    );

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
    const found = await get("/api/places");
    places = found.places;
    show();
    fill(proposals, found.proposed.map(proposal));
    proposing.hidden = !found.proposed.length;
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
      place.degrees !== null && wayOf(place.degrees),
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
  const about = "Those in your tables of places, and any that you add.";
  const listing = card("Places", { about, aside: add }, search, list, pages.node);
  return { node: h(".stack", listing, proposing), enter: refresh };
}
