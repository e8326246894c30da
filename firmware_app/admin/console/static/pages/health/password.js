// Health and use: the password, and how long a login lasts.

import { isSecured, post, session } from "../../api.js";
import { agreedPassword, newPasswordFields } from "../../door.js";
import { h } from "../../kit/dom.js";
import { amount, password } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { card, link } from "../../kit/parts.js";
import { toast } from "../../kit/toast.js";
import { loadSettings, settingsForm } from "../../settings.js";

export function passwordPage() {
  const fields = [
    password("current", "Present password", { autocomplete: "current-password" }),
    ...newPasswordFields(),
  ];
  async function send(typed) {
    session.csrf = (
      await post("/api/password", { current: typed.current, password: agreedPassword(typed) })
    ).csrf;
    toast("The password is changed.");
  }
  const hours = amount("console.session_hours", "Ask for the password again after", {
    unit: "hours",
  });
  const node = h(
    ".split",
    card(
      "Change the password",
      { about: "Everyone else is logged out." },
      form({ fields, submit: "Change the password", send, reset: true }),
    ),
    h(
      ".stack",
      card(
        "Logins",
        { about: "Alerts stop when a login ends, so let it last a whole shift." },
        settingsForm([hours], hours.node).node,
      ),
      isSecured && trustCard(),
    ),
  );
  return { node, enter: loadSettings };
}

function trustCard() {
  return card(
    "Trust this kiosk",
    {
      about:
        "Installing its certificate ends the browser’s warnings. An iPhone or iPad may need it for the live view.",
    },
    h(".actions", link("/api/certificate", "Get the certificate", { picture: "lock" })),
    h(
      "p.quiet",
      "On an iPhone, open Settings, Profile Downloaded, Install. Then turn it on under General, About, Certificate Trust Settings.",
    ),
  );
}
