// The card that takes documents, by a button or by dropping them on it.

import { post } from "../../api.js";
import { confirmed, dialog } from "../../kit/dialog.js";
import { h } from "../../kit/dom.js";
import { select, text } from "../../kit/fields.js";
import { explain } from "../../kit/form.js";
import { icon } from "../../kit/icons.js";
import { filePicker, jobBar } from "../../kit/job.js";
import { busy, button, card } from "../../kit/parts.js";
import { aboutNew } from "./check.js";

export function uploadCard(onAdded) {
  const job = jobBar();
  const picker = filePicker("Choose files", take, { look: "primary", multiple: true });
  const options = [
    text("first_day", "In force from", { type: "date" }),
    text("last_day", "Until", { type: "date" }),
    select("dates", "A date like 04/05 means", {
      options: [
        ["", "Work it out from the file"],
        ["dmy", "4 May"],
        ["mdy", "April 5"],
      ],
    }),
  ];
  const more = h(
    "details",
    h("summary", "Dates, or a document for a season"),
    h(
      ".columns.narrow",
      options.map((each) => each.node),
    ),
  );
  const zone = h(
    ".drop",
    h("span.disc", icon("upload")),
    h("strong", "A guide, price list, FAQ or what’s-on"),
    h(
      "p.quiet",
      "Word, PDF, Excel, CSV, calendar (.ics), web page or text, in English. Add any maps that they name at the same time.",
    ),
    picker.node,
  );
  zone.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    if (event.dataTransfer.files.length) take([...event.dataTransfer.files]);
  });

  function take(files) {
    busy(picker.node.firstChild, () => send(files, false));
  }

  async function send(files, replace) {
    const body = new FormData();
    for (const file of files) body.append("files", file);
    for (const each of options) if (each.get()) body.append(each.name, each.get());
    if (replace) body.append("replace", "true");
    explain(options, null);
    try {
      const { documents, copies } = await job.run("/api/documents", body);
      options.forEach((each) => each.set(""));
      for (const [name, old] of Object.entries(copies)) await offerToReplace(old, name);
      const news = aboutNew(documents, await onAdded());
      const added = `Added ${documents.join(", ")}. Visitors can ask about it now.`;
      job.say(news ? "warn" : "good", h("p", added), news && h("p", news));
    } catch (error) {
      if (error.existing) {
        const words = `The kiosk already has ${error.existing.join(", ")}. Your corrections to it stay, and so do its days unless you gave new ones.`;
        return (await confirmed("Replace it?", words, "Replace")) && send(files, true);
      }
      const isAboutDates = error.message.includes("the month");
      more.open ||= isAboutDates || options.some(({ name }) => error.fields?.[name]);
      const words = explain(options, error) || error.message;
      job.say(
        "bad",
        h("p", words),
        button("Try again", () => take(files)),
      );
    }
  }
  return card("Add documents", {}, zone, job.node, more);
}

async function offerToReplace(old, name) {
  const words = `${name} looks like a new copy of ${old}. If you keep both, visitors may hear either. Replacing it keeps your corrections and its days.`;
  const replaces = await dialog(`Replace ${old}?`, (close) => [
    h("p", words),
    h(
      ".actions.end",
      button("Keep both", () => close(false)),
      button("Replace", () => close(true), { look: "primary", autofocus: true }),
    ),
  ]);
  if (replaces) await post("/api/documents/replace", { old, new: name });
}
