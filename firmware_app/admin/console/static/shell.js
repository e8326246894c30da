// The frame around every page: who it is, the way to each section, and the alerts.

import { alerts } from "./alerts.js";
import { post } from "./api.js";
import { follow } from "./feed.js";
import { confirmed } from "./kit/dialog.js";
import { fill, h } from "./kit/dom.js";
import { icon } from "./kit/icons.js";
import { button, link } from "./kit/parts.js";
import { SECTIONS } from "./routes.js";
import { hasUnsaved, loadSettings, onSettings } from "./settings.js";

const MODES = { running: "On duty", paused: "Paused", stopped: "Stopped", asleep: "Asleep" };

export function shell() {
  const main = h("main", { tabindex: -1 });
  const [name, mode] = [h("strong", "Usher"), h("span.mode")];
  const links = new Map(
    SECTIONS.filter(({ picture }) => picture).map((section) => [
      section,
      h(
        "a",
        { href: section.pages[0].path },
        icon(section.picture),
        section.short ?? section.title,
      ),
    ]),
  );
  const side = h(
    "header.side",
    h(
      "",
      button("Skip to the page", () => main.focus(), { look: "primary.skip" }),
      h(".brand", h("img", { src: "/static/mark.svg", alt: "" }), h("", name, mode)),
      h("nav", { "aria-label": "Sections" }, [...links.values()]),
      h(
        ".foot",
        link("#/guide", "Guide", { picture: "question", look: "bare" }),
        button("Log out", logOut, { picture: "leave", look: "bare" }),
      ),
    ),
  );

  const title = { waiting: 0, page: "" };
  const retitle = (change) => {
    const { waiting, page } = Object.assign(title, change);
    document.title = `${waiting ? `(${waiting}) ` : ""}${page} · Usher`;
  };

  const state = { mode: "running", isConnected: true, isAsleep: false };
  const showMode = (change) => {
    Object.assign(state, change);
    const shown = state.mode === "running" && state.isAsleep ? "asleep" : state.mode;
    fill(mode, state.isConnected ? MODES[shown] : "Out of reach");
    mode.classList.toggle("running", state.isConnected && shown === "running");
  };
  follow("status", (status) => showMode({ mode: status.mode }));
  follow("look", ({ asleep }) => asleep !== state.isAsleep && showMode({ isAsleep: asleep }));
  follow("connection", (connection) => showMode({ isConnected: connection !== "lost" }));
  onSettings(({ settings }) => fill(name, settings.persona.name));
  loadSettings().catch(() => {}); // the page itself says when the kiosk does not answer

  function markSection(section, route) {
    for (const [each, anchor] of links) anchor.ariaCurrent = each === section ? "page" : null;
    retitle({ page: [route.tab, section.title].filter(Boolean).join(" · ") });
  }
  const node = h(
    ".shell",
    side,
    h(
      "",
      alerts((waiting) => retitle({ waiting })),
      main,
    ),
  );
  return { node, main, markSection };
}

const warnOfLoss = (event) => hasUnsaved() && event.preventDefault();
addEventListener("beforeunload", warnOfLoss);

async function logOut() {
  if (
    hasUnsaved() &&
    !(await confirmed(
      "Log out without saving?",
      "Some of your changes have not been saved.",
      "Log out",
    ))
  )
    return;
  await post("/api/logout");
  removeEventListener("beforeunload", warnOfLoss);
  location.replace("/"); // a fresh page holds nothing of any visitor
}
