// The lines that are written for a character, one kind at a time, and the operator's own.

import { get } from "../api.js";
import { fill, h } from "../kit/dom.js";
import { field } from "../kit/fields.js";
import { announce } from "../kit/lists.js";
import { button, complain, latest, soon } from "../kit/parts.js";

const MOST_LINES = 40;
const KINDS = {
  Courtesies: {
    greeting: "Greetings",
    opener: "When it speaks first",
    how_are_you: "“How are you?”",
    im_fine: "“Not bad, thanks”",
    nice_to_meet: "“Nice to meet you”",
    thanks: "When it is thanked",
    farewell: "Goodbyes",
    good_wishes: "“Merry Christmas”, and other good wishes",
    apology: "When someone says sorry",
    compliment: "When it is praised",
    affection: "“Will you be my friend?”",
    teasing: "When it is teased",
    laughter: "When someone laughs",
    assent: "“OK” or “I see”",
    dissent: "“No thanks”",
    all_right: "“Never mind”",
  },
  Play: {
    joke: "Jokes",
    riddle: "Riddles",
    riddle_right: "When a riddle is solved",
    riddle_wrong: "When a riddle is not solved",
    fun_fact: "Fun facts",
    story: "Stories",
    song: "Songs and poems",
    meaning_of_life: "The meaning of life",
    other_robots: "“Do you know Siri?”",
    takeover: "“Will robots take over?”",
    change_me: "“Can I call you Bob?”",
  },
  "About itself, where the backstory doesn’t say": {
    name: "Its name",
    role: "Its job",
    maker: "Who made it",
    employer: "Who it works for",
    age: "Its age",
    origin: "Where it is from",
    pets: "Its pets",
    family: "Its family and friends",
    hobbies: "Its hobbies",
    food: "What it eats",
    sleep: "Whether it sleeps",
    feelings: "Its feelings",
    body: "Its body",
    likes: "Its other likes",
    past: "Its past and its hopes",
    asks_if_ai: "“Are you a real person?”",
    abilities_lead: "Before it says what it can do",
  },
  "About the visitor": {
    birthday: "A birthday",
    bored: "“I’m bored”",
    grief: "A death or a grave illness",
  },
  "When it can’t help": {
    dont_know: "When it doesn’t know",
    off_topic: "When a question is not about the venue",
    cannot_confirm: "When it can’t be sure",
    no_more: "When it has no more to tell",
    ask_again: "When it didn’t hear",
    apologise: "When something went wrong",
    unsure_question: "A question that it has no reply to",
    unsure_remark: "A remark that it has no reply to",
    banned_topic: "A banned topic",
    abuse: "When someone is abusive",
    harmful: "A harmful request",
    instruction: "When told to break its rules",
  },
};
const LABELS = Object.assign({}, ...Object.values(KINDS));
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** The written lines follow the fields `manner` and `tone`. `onNearest` gets the tone's manner. */
export function linesField(manner, tone, onNearest) {
  let [own, written, askedFor] = [{}, {}, null];
  const kinds = h(
    "select",
    Object.entries(KINDS).map(([label, group]) =>
      h(
        "optgroup",
        { label },
        Object.keys(group).map((value) => h("option", { value })),
      ),
    ),
  );
  const picker = field("kind", "Kind of line", kinds);
  const whose = h("p.hint", { role: "status" });
  const list = h("ul.rows.lines", { oninput: collect });
  const boxes = () => [...list.querySelectorAll("textarea")];
  const add = button("Add a line", () => append("").focus(), { picture: "plus" });
  const revert = button("Go back to the written lines", goBack, { picture: "undo", look: "bare" });
  const body = h(".stack.close", picker.node, whose, list, h(".actions", add, revert));
  const made = field("persona.lines", "Its lines", body, {
    group: "unlabelled",
    get: () => Object.fromEntries(Object.entries(own).sort()),
    set(value) {
      own = { ...value };
      draw();
    },
    describe: (value) =>
      Object.keys(value)
        .map((kind) => LABELS[kind])
        .join(", ") || "the written lines",
  });
  kinds.addEventListener("change", draw);

  function append(line) {
    const box = h("textarea", { rows: 1, autocomplete: "off" });
    box.value = line;
    const remove = () => {
      row.remove();
      collect();
      add.focus();
      announce(list);
    };
    const row = h("li", box, button("", remove, { picture: "trash", look: "bare" }));
    list.append(row);
    relabel();
    return box;
  }

  function draw() {
    fill(list);
    (own[kinds.value] ?? written[kinds.value] ?? []).forEach(append);
    relabel();
  }

  /** Lines that are the same as the written ones are not kept, so that they follow the manner. */
  function collect() {
    const lines = boxes()
      .map((box) => box.value.trim())
      .filter(Boolean);
    if (!lines.length || same(lines, written[kinds.value])) delete own[kinds.value];
    else own[kinds.value] = lines;
    relabel();
  }

  function relabel() {
    const isOwn = kinds.value in own;
    const isEmpty = !boxes().some((box) => box.value.trim());
    for (const each of kinds.options) {
      const label = LABELS[each.value] + (each.value in own ? " (yours)" : "");
      if (each.textContent !== label) fill(each, label);
    }
    boxes().forEach((box, at) => {
      box.ariaLabel = `Line ${at + 1}`;
      box.nextSibling.ariaLabel = box.nextSibling.title = `Remove line ${at + 1}`;
    });
    const words = [
      isOwn
        ? "These are yours."
        : isEmpty
          ? "With none of yours, it uses the written lines."
          : "These are the written lines. Change any to make them yours.",
      kinds.value === "riddle" ? " Put | between a riddle and its answer." : "",
    ].join("");
    if (whose.textContent !== words) fill(whose, words);
    add.hidden = boxes().length >= MOST_LINES;
    revert.hidden = !isOwn && !isEmpty;
  }

  function goBack() {
    delete own[kinds.value];
    draw();
    kinds.focus();
    announce(kinds);
  }

  const load = latest(
    (query) => get(`/api/persona/lines?${new URLSearchParams(query)}`),
    (answer) => {
      const isSame = same(written, answer.written);
      written = answer.written;
      onNearest(answer.nearest);
      if (!isSame && !(kinds.value in own)) draw();
    },
  );
  const asked = () => ({ manner: manner.get(), tone: tone.get().slice(0, 200) });
  const refresh = () => load((askedFor = asked()));
  const refreshSoon = soon(() => refresh().catch(complain));

  /** `within` is what follows the field's name in the path of the bad value: "joke.2". */
  function explain(words, within = "") {
    const [kind, index] = within.split(".");
    if (kind in LABELS) {
      kinds.value = kind;
      draw();
    }
    boxes().forEach((box, at) => (box.ariaInvalid = String(at) === index ? "true" : null));
    made.explain(index ? `Line ${+index + 1}: ${words}` : words);
  }
  const follow = () => askedFor && !same(askedFor, asked()) && refreshSoon();
  return { ...made, explain, refresh, follow };
}
