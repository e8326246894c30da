// The way in: the first visit's code and password, or the login. It covers the page, which is kept.

import { get, pause, post, session } from "./api.js";
import { fill, h } from "./kit/dom.js";
import { password, text } from "./kit/fields.js";
import { form, invalid } from "./kit/form.js";

const RETRY_MS = 1000;
let waiting = null;

/** Resolves once the operator is logged in and Usher is ready. Callers at the same time share it. */
export function letIn() {
  waiting ??= admit().finally(() => (waiting = null));
  return waiting;
}

async function admit() {
  const panel = h(".card");
  const door = h("dialog.door", { "aria-labelledby": "door-title", closedby: "none" }, panel);
  door.addEventListener("close", () => door.isConnected && door.showModal());
  document.body.append(door);

  const show = (title, words, ...body) => {
    const heading = h("hgroup", h("h1", { id: "door-title" }, title), h("p", words));
    fill(panel, h("img", { src: "/static/mark.svg", alt: "" }), heading, body);
    if (!door.open) door.showModal();
    panel.querySelector("input")?.focus();
  };

  const isReturn = Boolean(session.csrf);
  let now = await get("/session").catch(() => null);
  while (now?.state !== "in" || !now.ready) {
    if (now?.state === "setup") await setUp(show);
    else if (now?.state === "out") await logIn(show, isReturn);
    else {
      show("One moment", "Usher is starting. This page will go on by itself.");
      await pause(RETRY_MS);
    }
    now = await get("/session").catch(() => null);
  }
  session.csrf = now.csrf;
  door.remove();
}

/** A form that resolves with its values once `send` has succeeded. */
function ask(show, [title, words], fields, submit, send, ...after) {
  return new Promise((resolve) => {
    const sendAndGoOn = async (values) => {
      // A 409 is another browser having set the password first, or a reset: look again.
      const isTaken = await send(values).then(
        () => true,
        (error) => error.status !== 409 && Promise.reject(error),
      );
      resolve(isTaken && values);
    };
    show(title, words, form({ fields, submit, send: sendAndGoOn }), after);
  });
}

async function setUp(show) {
  const given = await ask(
    show,
    [
      "Welcome to Usher",
      "First, show that this kiosk is yours. Type the code from its screen, or from the terminal that started it.",
    ],
    [
      text("code", "One-time code", {
        inputmode: "numeric",
        autocomplete: "one-time-code",
        class: "code",
      }),
    ],
    "Continue",
    (values) => post("/setup/code", values),
  );
  if (!given) return;
  await ask(
    show,
    ["Choose a password", "Everyone who looks after this kiosk will use it."],
    newPasswordFields(),
    "Set the password",
    (values) => post("/setup", { code: given.code, password: agreedPassword(values) }),
  );
}

function logIn(show, isReturn) {
  const words = isReturn
    ? "Your login has ended. What you were typing is still here."
    : "Log in to look after your kiosk.";
  const help = h(
    "details",
    h("summary", "Lost the password?"),
    h(
      "p.quiet",
      "Ask whoever installed the kiosk to run ",
      h("code", "usher console reset"),
      " on it. That gives a new one-time code, and nothing else is lost.",
    ),
  );
  const fields = [password("password", "Password", { autocomplete: "current-password" })];
  return ask(
    show,
    ["Welcome back", words],
    fields,
    "Log in",
    (values) => post("/login", values),
    help,
  );
}

export const newPasswordFields = () => [
  password("password", "New password", {
    hint: "At least 10 characters. Three or four words work well.",
    autocomplete: "new-password",
  }),
  text("again", "The same again", { type: "password", autocomplete: "new-password" }),
];

export function agreedPassword({ password: chosen, again }) {
  if (chosen !== again) throw invalid({ again: "The two passwords are not the same." });
  return chosen;
}
