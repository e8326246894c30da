// Personality: who the host is, with its face and voice tried before they are saved.

import { get, post } from "../api.js";
import { confirmed, dialog } from "../kit/dialog.js";
import { fill, h } from "../kit/dom.js";
import { select, slider, text, toggle } from "../kit/fields.js";
import { form, invalid } from "../kit/form.js";
import { chips, pairs, rows } from "../kit/lists.js";
import { button, card } from "../kit/parts.js";
import { toast } from "../kit/toast.js";
import { loadSettings, settingsForm } from "../settings.js";
import { linesField } from "./lines.js";
import { lookCards } from "./look.js";
import { adoptPreset, presetChoice } from "./presets.js";
import { voiceSample } from "./samples.js";

const TRAITS = [
  ["openness", "Curiosity", "Down to earth", "Imaginative"],
  ["conscientiousness", "Care", "Easy-going", "Precise"],
  ["extraversion", "Energy", "Reserved", "Outgoing"],
  ["agreeableness", "Warmth", "Frank", "Tender"],
  ["neuroticism", "Sensitivity", "Unflappable", "Easily moved"],
];

const MANNERS = {
  warm: "Warm",
  curious: "Curious",
  formal: "Formal",
  playful: "Playful",
  dry: "Dry",
};

const CAPABILITIES = [
  ["personality", "Shows its character", "In its words, its pace and its face."],
  ["mood", "Has moods", "Livelier or quieter as the day goes."],
  ["drives", "Takes an interest", "Curiosity, and a wish for company."],
  ["narrative", "Remembers its day", "It can say how the day has been."],
  ["goals", "Brings things up", "Adds a question or a notice to a reply."],
  ["initiative", "Speaks first", "Greets people who stop in front of it."],
  ["mental_model", "Follows a visitor’s plans", "For people who asked to be remembered."],
  ["profile", "Welcomes people back", "By name, if they asked to be remembered."],
  ["strategies", "Adapts its manner", "Briefer with people who are in a hurry."],
  ["hygiene", "Lets old memories fade", "What no longer matters is dropped."],
];

const nodes = (fields) => fields.map((each) => each.node);

export function personalityPage() {
  const identity = [
    text("persona.name", "Name"),
    text("persona.role", "Role", {
      hint: "Finish the sentence “You are…”, such as “the guide at the town library”.",
    }),
    text("persona.tone", "Tone", { hint: "Finish the sentence “Your tone is…”." }),
    text("persona.backstory", "Backstory", {
      rows: 3,
      hint: "Whatever you write here, such as who made it, its likes and its past, is what it tells visitors about itself, in the first person. Facts about the venue belong under Knowledge.",
    }),
    text("persona.staff", "It sends people to", {
      hint: "Such as “a member of staff” or “the front desk”. Leave it empty if there is nobody.",
    }),
  ];
  const manner = select("persona.manner", "Manner", {
    hint: "The voice that its greetings, jokes and other lines are written in.",
    options: [["", "Chosen by the tone"], ...Object.entries(MANNERS)],
  });
  const lines = linesField(manner, identity[2], (nearest) =>
    fill(manner.control.options[0], `Chosen by the tone (${MANNERS[nearest]})`),
  );
  const traits = TRAITS.map(([key, label, ...ends]) =>
    slider(`persona.traits.${key}`, label, { ends }),
  );
  const examples = rows("persona.examples", "Example turns", {
    columns: { visitor: "A visitor says", reply: "It replies" },
    add: "Add an example",
    most: 8,
    long: true,
  });
  const voice = select("models.voice", "Voice");
  const pace = slider("speaking.pace", "Pace", { min: 0.6, max: 1.5, ends: ["Slower", "Faster"] });
  const pronunciations = pairs("speaking.pronunciations", "Pronunciations", {
    columns: ["Written", "Said as"],
    add: "Add a word",
  });
  const limits = [
    chips("conduct.banned_topics", "Banned topics", {
      hint: "It politely declines these, even if your documents cover them.",
      placeholder: "politics",
    }),
    text("conduct.emergency_message", "In an emergency, it says", {
      rows: 3,
      hint: "Word for word. Say where help is at your venue.",
    }),
    text("control.fallback_message", "When no member of staff answers, it says", { rows: 2 }),
    toggle("answers.general_questions", "Answer general questions", {
      hint: "Such as “How far away is the moon?”. It says that the answer is its own guess, and it can be wrong.",
    }),
    toggle("conduct.operator_text_only", "Use only my words", {
      hint: "No made-up small talk: just your documents and its fixed lines.",
    }),
  ];
  const capabilities = CAPABILITIES.map(([key, label, hint]) =>
    toggle(`social.${key}.on`, label, { hint }),
  );

  const look = lookCards(identity[0]);
  const sample = voiceSample([identity[0], voice, pace, pronunciations], (error) =>
    editor.tell(error),
  );

  const layout = [
    h(
      ".split",
      h(
        ".stack",
        card(
          "Who it is",
          { aside: button("Ready-made characters", pickPreset, { picture: "face" }) },
          nodes(identity),
        ),
        card(
          "Its lines",
          { about: "It picks one that fits. {name}, {role} and {staff} are filled in from above." },
          manner.node,
          lines.node,
        ),
      ),
      h(".stack", look.face, look.screen),
    ),
    h(
      ".split",
      card(
        "Character",
        {
          about: "Visitors nudge these a little over the weeks.",
          aside: button("Clear the nudges", clearDrift, { look: "bare", picture: "undo" }),
        },
        h(".columns.traits", nodes(traits)),
      ),
      card("Voice", {}, voice.node, pace.node, sample),
    ),
    h(
      ".split",
      h(
        ".stack",
        card(
          "Example turns",
          {
            about:
              "It copies these when no line fits. Up to eight; with none, it uses its manner’s.",
          },
          examples.node,
        ),
        card(
          "Pronunciations",
          { about: "Spell a name the way it sounds, such as “Bister” for “Bicester”." },
          pronunciations.node,
        ),
      ),
      card("Limits", {}, nodes(limits)),
    ),
    card(
      "Social skills",
      { about: "With all of them off, it still answers questions." },
      h(".columns", nodes(capabilities)),
    ),
  ];
  const fields = [
    ...identity,
    manner,
    lines,
    ...look.fields,
    ...traits,
    voice,
    pace,
    examples,
    pronunciations,
    ...limits,
    ...capabilities,
  ];
  const onChange = () => {
    look.preview();
    lines.follow();
  };
  const editor = settingsForm(fields, layout, { floating: true, onChange });

  async function enter() {
    const { voices } = await get("/api/voices");
    voice.offer(voices.map(({ id, name }) => [id, name]));
    await loadSettings();
    await lines.refresh();
  }
  return { node: editor.node, enter };
}

async function pickPreset() {
  const preset = await presetChoice();
  const body = (close) => {
    const send = async () => {
      if (!preset.get()) throw invalid({ preset: "Choose one first." });
      const saved = await adoptPreset(preset.get());
      if (!saved) return;
      close();
      toast(`It is now ${saved.settings.persona.name}. Undo brings back what you had.`);
    };
    return [
      h("p.quiet", "One of these replaces the name, character, lines, look and voice."),
      form({ fields: [preset], submit: "Use this character", send }),
    ];
  };
  dialog("Ready-made characters", body, { wide: true });
}

async function clearDrift() {
  if (
    !(await confirmed(
      "Clear the nudges?",
      "Its character goes back to exactly what the sliders say. This cannot be undone.",
      "Clear",
    ))
  )
    return;
  await post("/api/persona/reset");
  toast("Its character is as you set it.");
}
