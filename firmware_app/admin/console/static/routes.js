// Every page. One is made on its first visit, as { node, enter(signal) }, and then kept.

import { guidePage } from "./pages/guide.js";
import { backupsPage } from "./pages/health/backups.js";
import { devicesPage } from "./pages/health/devices.js";
import { hoursPage } from "./pages/health/hours.js";
import { linkPage } from "./pages/health/link.js";
import { passwordPage } from "./pages/health/password.js";
import { usePage } from "./pages/health/use.js";
import { answersPage } from "./pages/knowledge/answers.js";
import { checksPage } from "./pages/knowledge/checks.js";
import { documentsPage } from "./pages/knowledge/documents.js";
import { languagesPage } from "./pages/knowledge/languages.js";
import { placesPage } from "./pages/knowledge/places.js";
import { unansweredPage } from "./pages/knowledge/unanswered.js";
import { kiosksPage } from "./pages/live/kiosks.js";
import { mindPage } from "./pages/live/mind.js";
import { nowPage } from "./pages/live/now.js";
import { repliesPage } from "./pages/live/replies.js";
import { noticePage } from "./pages/people/notice.js";
import { privacyPage } from "./pages/people/privacy.js";
import { rememberedPage } from "./pages/people/remembered.js";
import { personalityPage } from "./pages/personality.js";
import { tryPage } from "./pages/try.js";

export const SECTIONS = [
  {
    title: "Live",
    picture: "live",
    about: "What is happening at the kiosk, and your say in it.",
    pages: [
      { path: "#/live", tab: "Now", make: nowPage },
      { path: "#/live/mind", tab: "On its mind", make: mindPage },
      { path: "#/live/replies", tab: "Past replies", make: repliesPage },
      { path: "#/live/kiosks", tab: "Other kiosks", make: kiosksPage },
    ],
  },
  {
    title: "Try it",
    picture: "chat",
    about: "Talk to it as a visitor would, and see where each answer comes from.",
    pages: [{ path: "#/try", make: tryPage }],
  },
  {
    title: "Personality",
    picture: "face",
    about: "Who your host is, and how it looks and sounds. Saving takes effect at once.",
    pages: [{ path: "#/personality", make: personalityPage }],
  },
  {
    title: "Knowledge",
    picture: "book",
    about: "It answers only from what you give it here, in your own words.",
    pages: [
      { path: "#/knowledge", tab: "Documents", make: documentsPage },
      { path: "#/knowledge/unanswered", tab: "Unanswered", make: unansweredPage },
      { path: "#/knowledge/answers", tab: "Answers", make: answersPage },
      { path: "#/knowledge/places", tab: "Places", make: placesPage },
      { path: "#/knowledge/languages", tab: "Languages", make: languagesPage },
      { path: "#/knowledge/checks", tab: "Checks", make: checksPage },
    ],
  },
  {
    title: "People",
    picture: "people",
    about: "It remembers only those who ask it to. No sound or picture is ever stored.",
    pages: [
      { path: "#/people", tab: "Remembered", make: rememberedPage },
      { path: "#/people/privacy", tab: "Privacy", make: privacyPage },
      { path: "#/people/notice", tab: "Visitors’ notice", make: noticePage },
    ],
  },
  {
    title: "Health and use",
    short: "Health",
    picture: "chart",
    about: "How much the kiosk is used, and how it is keeping.",
    pages: [
      { path: "#/health", tab: "Use", make: usePage },
      { path: "#/health/devices", tab: "Devices", make: devicesPage },
      { path: "#/health/alerts", tab: "Alerts", make: linkPage },
      { path: "#/health/hours", tab: "Hours", make: hoursPage },
      { path: "#/health/backups", tab: "Backups", make: backupsPage },
      { path: "#/health/password", tab: "Password", make: passwordPage },
    ],
  },
  {
    title: "Set up your kiosk",
    about: "Five short steps, in about ten minutes. You can change everything later.",
    pages: [{ path: "#/guide", make: guidePage }],
  },
];
