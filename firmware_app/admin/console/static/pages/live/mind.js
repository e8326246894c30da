// Live: its goals, and the sections of the prompt that its language model is reading.

import { follow } from "../../feed.js";
import { h, whenChanged } from "../../kit/dom.js";
import { sentence } from "../../kit/format.js";
import { card, empty, facts } from "../../kit/parts.js";

const SECTIONS = {
  narrative: "Its day so far",
  initiative: "Speaking first",
  mental_model: "The visitor’s plans",
  profile: "Who the visitor is",
  strategies: "Its manner with this visitor",
};

export const sectionName = (name) => SECTIONS[name] ?? sentence(name);
export const sectionList = (sections) =>
  facts(Object.entries(sections).map(([name, words]) => [sectionName(name), words]));

export function mindPage() {
  const [sections, goals] = [h(""), h("")];
  const showSections = whenChanged(sections, (now) =>
    Object.keys(now).length
      ? sectionList(now)
      : empty("face", "Nothing just now", "These come from the social skills, under Personality."),
  );
  const showGoals = whenChanged(goals, (now) =>
    now.length
      ? h(
          "ul.list",
          now.map((goal) => h("li", h("blockquote", goal))),
        )
      : empty(
          "check",
          "No goals just now",
          "It forms its own from its drives, and takes yours from Today’s mentions.",
        ),
  );
  const node = h(
    ".split",
    card(
      "Its prompt",
      { about: "The notes that it reads before making small talk. Facts never come from here." },
      sections,
    ),
    card("Goals", { about: "What it means to bring up." }, goals),
  );
  const show = (look) => {
    showSections(look.sections);
    showGoals(look.goals);
  };
  return { node, enter: (signal) => follow("look", show, signal) };
}
