// People: the privacy settings, in plain words.

import { h } from "../../kit/dom.js";
import { amount, choice, toggle } from "../../kit/fields.js";
import { card } from "../../kit/parts.js";
import { loadSettings, settingsForm } from "../../settings.js";

const RECOGNITION = [
  [
    "off",
    "Never",
    "No voiceprint is made and codes are refused. Nobody already remembered is erased.",
  ],
  [
    "on_request",
    "Only when they ask",
    "Right for a public place. A voice is checked only after someone asks to be remembered or recognised.",
  ],
  [
    "always",
    "Always",
    "For homes and offices only. Every voice that speaks to it is checked, and it may ask “Is that Sam?”",
  ],
];

const KEPT = [
  ["replies_days", "Its own replies", "Without visitors’ words. Useful for checking a complaint."],
  ["trace_days", "How it reached each reply", "The steps and their timings."],
  ["escalations_days", "Calls for staff", "When, and of what kind."],
  ["unanswered_days", "Questions it could not answer", "Without names or contact details."],
  ["counts_days", "Daily totals", "How many visits and questions."],
];

export function privacyPage() {
  const remembering = [
    toggle("social.remember", "Let visitors ask to be remembered", {
      hint: "An adult can say “remember me”, hear the terms, and agree. Turn this off where children are the audience.",
    }),
    choice("privacy.recognition", "When may it recognise a voice?", RECOGNITION),
    amount("social.keep_days", "Erase a remembered visitor after", {
      unit: "days without a visit",
      hint: "Raising this does not lengthen what someone has already agreed to.",
    }),
  ];
  const keeping = KEPT.map(([key, label, hint]) =>
    amount(`retention.${key}`, label, { hint, unit: "days" }),
  );
  const layout = h(
    ".split",
    card(
      "Remembering people",
      {
        about: "Faces are never recognised. Everyone else’s words are gone when their visit ends.",
      },
      remembering.map((each) => each.node),
    ),
    card(
      "How long the rest is kept",
      { about: "None of this is linked to a person." },
      keeping.map((each) => each.node),
    ),
  );
  return {
    node: settingsForm([...remembering, ...keeping], layout, { floating: true }).node,
    enter: loadSettings,
  };
}
