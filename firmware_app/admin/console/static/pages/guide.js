// The first visit's guide: a persona, documents, the devices, emergencies, and a first talk.

import { get, patch, put } from "../api.js";
import { fill, h } from "../kit/dom.js";
import { text } from "../kit/fields.js";
import { form } from "../kit/form.js";
import { icon } from "../kit/icons.js";
import { button, complain } from "../kit/parts.js";
import { toast } from "../kit/toast.js";
import { loadSettings, published } from "../settings.js";
import { deviceChecks } from "./checks.js";
import { emergenciesStep } from "./emergencies.js";
import { documentsPage } from "./knowledge/documents.js";
import { adoptPreset, presetChoice } from "./presets.js";
import { tryPage } from "./try.js";

const STEPS = [
  { id: "persona", name: "Persona", title: "Choose your host", make: personaStep },
  { id: "documents", name: "Documents", title: "Tell it about your venue", make: documentsPage },
  {
    id: "devices",
    name: "Devices",
    title: "Check that it can hear, speak and see",
    make: () => deviceChecks(),
  },
  { id: "alerts", name: "Alerts", title: "Plan for an emergency", make: emergenciesStep },
  { id: "try", name: "Try it", title: "Ask it something", make: tryPage },
];

export function guidePage() {
  const [steps, title, body, foot] = [
    h("ol.steps"),
    h("h2.step-title", { tabindex: -1 }),
    h(""),
    h(".actions.apart"),
  ];
  const made = new Map();
  let [progress, visit, pageSignal, isLeaving] = [];

  async function show(index) {
    visit?.abort();
    if (pageSignal.aborted) return;
    const { signal } = (visit = new AbortController());
    const step = STEPS[index];
    const isLast = index === STEPS.length - 1;
    const goOn = async (answers) => {
      const done = [...new Set([...progress.done, step.id])];
      progress = await put("/api/guide", { ...progress, ...answers, done });
      await (isLast || (isLeaving && progress.emergencies) ? finish() : goTo(index + 1));
    };
    if (!made.has(step)) made.set(step, step.make(goOn));
    const page = made.get(step);
    await page.enter(signal);
    if (signal.aborted) return;

    fill(
      steps,
      STEPS.map((each, at) => marker(each, at, at === index)),
    );
    fill(title, step.title);
    fill(body, page.node);
    const back = index
      ? button("Back", () => goTo(index - 1), { picture: "back" })
      : button("Skip the guide", finish, { look: "bare" });
    const next = button(isLast ? "Finish" : ["Next", icon("next")], page.submit ?? goOn, {
      look: "primary",
    });
    fill(foot, back, next);
  }

  const goTo = (index) => show(index).then(() => title.focus());

  function marker({ id, name }, at, isCurrent) {
    const isDone = progress.done.includes(id);
    const attributes = {
      type: "button",
      "aria-current": isCurrent && "step",
      onclick: () => goTo(at).catch(complain),
    };
    return h(
      isDone ? "li.done" : "li",
      h(
        "button",
        attributes,
        h("span.disc", isDone ? icon("check") : at + 1),
        name,
        isDone && h("span.unseen", ", done"),
      ),
    );
  }

  /** Any step may be skipped but the one about emergencies. */
  async function finish() {
    isLeaving = !progress.emergencies;
    if (isLeaving) {
      toast("One thing first: how will an emergency reach someone?");
      return goTo(STEPS.findIndex(({ id }) => id === "alerts"));
    }
    progress = await put("/api/guide", { ...progress, finished: true });
    location.hash = "#/live";
    if (STEPS.every(({ id }) => progress.done.includes(id)))
      toast("Your kiosk is ready for visitors.");
  }

  async function enter(signal) {
    pageSignal = signal;
    signal.addEventListener("abort", () => visit?.abort());
    progress = await get("/api/guide");
    await show(
      Math.max(
        0,
        STEPS.findIndex(({ id }) => !progress.done.includes(id)),
      ),
    );
  }
  return { node: h(".stack", steps, title, body, foot), enter };
}

function personaStep(goOn) {
  const node = h(".card");
  const name = text("persona.name", "Give it a name of your own", {
    hint: "Or leave this empty to keep its name.",
  });
  let [preset, chosen, asking] = [];

  async function send() {
    const changes = name.get().trim() ? { [name.name]: name.get().trim() } : {};
    if (preset.get() && preset.get() !== chosen) {
      if (!(await adoptPreset(preset.get(), changes))) return;
    } else if (name.get().trim()) {
      published(await patch("/api/settings", { version: (await loadSettings()).version, changes }));
    }
    chosen = preset.get();
    await goOn();
  }

  async function enter() {
    preset ??= await presetChoice();
    const { settings } = await loadSettings();
    preset.set((chosen = settings.persona.preset));
    const keep = h("p.quiet", `Choose one, or go on with ${settings.persona.name} as it is.`);
    asking = form({ fields: [preset, name], send, layout: () => [keep, preset.node, name.node] });
    fill(node, asking);
  }
  return { node, enter, submit: () => asking.requestSubmit() };
}
