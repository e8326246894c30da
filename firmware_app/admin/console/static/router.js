// Shows the page that the address names. Pages are kept, so going elsewhere loses no typing.

import { follow } from "./feed.js";
import { fill, h } from "./kit/dom.js";
import { button, note } from "./kit/parts.js";
import { SECTIONS } from "./routes.js";

export function startRouting({ main, markSection }) {
  const made = new Map();
  const trouble = h(".page-trouble", { role: "alert" });
  const [head, body] = [h("header.page-head"), h("")];
  let [visit, shownSection] = [null, null];
  fill(main, head, trouble, body);

  async function show() {
    const section = SECTIONS.find(({ pages }) => pages.some(({ path }) => path === location.hash));
    if (!section) return location.replace("#/live");
    const route = section.pages.find(({ path }) => path === location.hash);
    visit?.abort();
    const { signal } = (visit = new AbortController());

    if (section !== shownSection) {
      fill(head, heading(section));
      if (shownSection) head.querySelector("h1").focus();
      scrollTo(0, 0);
      shownSection = section;
    }
    for (const tab of head.querySelectorAll("a"))
      tab.ariaCurrent = tab.hash === route.path ? "page" : null;
    markSection(section, route);

    const isNew = !made.has(route);
    if (isNew) made.set(route, route.make());
    const page = made.get(route);
    page.node.hidden ||= isNew; // a form is not offered until it holds what is in force
    if (body.firstChild !== page.node) fill(body, page.node);
    fill(trouble);
    main.ariaBusy = "true";
    try {
      await page.enter(signal);
      page.node.hidden = false;
    } catch (error) {
      if (!signal.aborted) fill(trouble, note("bad", error.message), button("Try again", show));
    }
    if (!signal.aborted) main.ariaBusy = null;
  }

  addEventListener("hashchange", show);
  follow("connection", (state) => state === "live" && trouble.firstChild && show());
  show();
}

function heading({ title, about, pages }) {
  const tabs = pages.map(({ path, tab }) => h("a", { href: path }, tab));
  return [
    h("h1", { tabindex: -1 }, title),
    h("p", about),
    pages.length > 1 && h("nav.tabs", { "aria-label": title }, tabs),
  ];
}
