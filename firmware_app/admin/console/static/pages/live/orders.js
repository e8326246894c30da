// Live: the operator's commands.

import { h, keyedRows, whenChanged } from "../../kit/dom.js";
import { amount, choice, text, toggle } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { moment } from "../../kit/format.js";
import { badge, button, card, complain } from "../../kit/parts.js";
import { onSettings } from "../../settings.js";
import { command } from "./command.js";

const LEVELS = [
  ["autonomous", "Nothing", "It acts on its own."],
  ["approve-actions", "Actions", "Showing, pointing and switching wait for you."],
  ["approve-replies", "Every reply", "Visitors wait while you read it. Stay on this page."],
];

const ACTIONS = {
  show: "Show maps and links",
  point: "Point the way",
  "call-staff": "Call for staff",
};

/** The buttons that pause and stop it. Each turns into its opposite, and so keeps the focus. */
export function switches() {
  const node = h(".actions");
  const showButtons = keyedRows(
    node,
    ({ slot }) => slot,
    () => {
      let name;
      const made = button("", () => command(name));
      const update = (wanted) => {
        name = wanted.name;
        made.replaceChildren(...button(wanted.label, null, { picture: wanted.picture }).childNodes);
      };
      return { node: made, update };
    },
  );
  const show = ({ mode }) =>
    showButtons(
      [
        mode === "running" && { slot: 0, name: "pause", label: "Pause", picture: "pause" },
        mode === "paused" && { slot: 0, name: "resume", label: "Resume", picture: "play" },
        mode === "stopped"
          ? { slot: 1, name: "start", label: "Start", picture: "play" }
          : { slot: 1, name: "stop", label: "Stop", picture: "stop" },
      ].filter(Boolean),
    );
  return { node, show };
}

export function sayCard() {
  const words = text("text", "Words to say aloud", {
    rows: 2,
    placeholder: "We close in ten minutes.",
  });
  const override = async () => {
    try {
      await command("override", { text: words.get() });
      words.set("");
      words.explain(null);
    } catch (error) {
      words.explain(
        error.refusal === "wrong_state"
          ? "It is not replying to anyone just now."
          : (error.fields?.text ?? error.message),
      );
    }
  };
  const layout = (go) => [words.node, h(".actions", go, button("Replace its reply", override))];
  return card(
    "Make an announcement",
    {},
    form({
      fields: [words],
      submit: "Say it now",
      picture: "speaker",
      send: (typed) => command("say", typed),
      layout,
      reset: true,
    }),
  );
}

export function mentionsCard() {
  const list = h("ul.list");
  const words = text("text", "What to bring up", { placeholder: "mention the 2 pm tour" });
  const minutes = amount("minutes", "For how long", { unit: "minutes. Empty is until midnight." });
  const send = (typed) =>
    command("goal", {
      text: typed.text,
      minutes: typed.minutes === "" ? undefined : typed.minutes,
    });
  const drop = button("Drop all", () => command("drop-goals").then(words.focus), {
    look: "bare",
    picture: "trash",
  });
  const node = card(
    "Today’s mentions",
    { about: "Said once to each visitor, at an easy moment.", aside: drop },
    list,
    form({
      fields: [words, minutes],
      submit: "Add",
      look: "plain",
      picture: "plus",
      send,
      reset: true,
    }),
  );
  const showList = whenChanged(list, (mentions) =>
    mentions.map(({ line, until }) =>
      h("li", h(".words", h("blockquote", line)), badge(`Until ${moment(until)}`)),
    ),
  );

  function show({ mentions }) {
    showList(mentions);
    drop.hidden = !mentions.length;
  }
  return { node, show };
}

export function permissionsCard() {
  let [status, lines] = [null, []];
  const level = choice("level", "What must wait for your approval?", LEVELS);
  const [allowed, recent] = [h(".stack.close"), h("")];
  // A control shows what is in force, so one that was refused springs back.
  const attempt = (name, values) =>
    command(name, values).catch((error) => {
      complain(error);
      show();
    });
  level.node.addEventListener("change", () => attempt("autonomy", { level: level.get() }));

  const showAllowed = keyedRows(
    allowed,
    (name) => name,
    (name) => {
      const field = toggle(name, ACTIONS[name] ?? `Switch “${name}”`);
      field.control.addEventListener("change", () =>
        attempt(field.get() ? "allow" : "deny", { what: name }),
      );
      const pulse =
        !(name in ACTIONS) &&
        button("Switch now", () => command("pulse", { line: name }), {
          name: `Switch now: ${name}`,
        });
      return {
        node: h(".actions.apart", field.node, pulse),
        update: () => field.set(!status.denied.includes(name)),
      };
    },
  );
  const showRecent = whenChanged(recent, (actions) => {
    const row = ({ at, action, target, done, why }) =>
      h(
        "li.quiet",
        `${moment(at.replace(" ", "T"))}: ${action} ${target}, ${done ? "done" : `not done, as ${why}`}`,
      );
    return (
      actions.length > 0 &&
      h("details", h("summary", "Its last actions"), h("ul", actions.toReversed().map(row)))
    );
  });

  function show(next = status) {
    status = next;
    if (!status) return;
    level.set(status.autonomy);
    showAllowed([...Object.keys(ACTIONS), ...lines]);
    showRecent(status.actions);
  }
  onSettings((state) => {
    lines = state.lines;
    show();
  });
  return {
    node: card(
      "Its freedom",
      {},
      level.node,
      h("fieldset.field", h("legend", "It may"), allowed),
      recent,
    ),
    show,
  };
}
