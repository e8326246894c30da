// Health and use: backups, and the one file that sets up the next kiosk.

import { address, download, get } from "../../api.js";
import { agreed, awaitingRestart, changeList } from "../../changes.js";
import { confirmed } from "../../kit/dialog.js";
import { fill, h } from "../../kit/dom.js";
import { amount, select } from "../../kit/fields.js";
import { count, date, size } from "../../kit/format.js";
import { icon } from "../../kit/icons.js";
import { filePicker, jobBar } from "../../kit/job.js";
import { button, card, empty } from "../../kit/parts.js";
import { loadSettings, settingsForm } from "../../settings.js";

const RESTORING =
  "The kiosk’s settings, documents, notices, unanswered questions and remembered visitors go back to how they were then. Its counts, past replies, alerts and password stay, and people erased since stay erased.";

export function backupsPage() {
  const list = h("");
  const [restoring, importing] = [jobBar(), jobBar()];
  const drive = select("backup.folder", "Also copy each to a USB stick", {
    hint: "Plug it into the kiosk, and open this page again.",
  });
  const keep = amount("backup.keep", "Keep the last", { unit: "daily backups" });

  async function refresh() {
    const { backups, drives } = await get("/api/backups");
    drive.offer([["", "No stick"], ...drives.map((path) => [path, path])]);
    fill(
      list,
      backups.length
        ? h("ul.list", backups.map(row))
        : empty("disk", "No daily backup yet", "It makes one every day by itself."),
    );
    return loadSettings();
  }

  async function run(job, path, file, done) {
    try {
      const result = await job.run(path, file);
      const { labels } = await refresh();
      const more = [...result.notes, awaitingRestart(result.restart ?? [], labels)];
      job.say(
        "good",
        h("strong", done),
        more.map((words) => words && h("p", words)),
      );
    } catch (error) {
      job.say("bad", error.message);
    }
  }

  const restore = async (title, path, file) =>
    (await confirmed(`Restore ${title}?`, RESTORING, "Restore")) &&
    run(restoring, path, file, "Restored.");
  async function bringIn([file]) {
    try {
      const coming = await importing.run(address("/api/import", { preview: true }), file);
      if (await agreed(`Import ${file.name}?`, whatItReplaces(coming), "Import"))
        await run(importing, "/api/import", file, "Imported, and in force.");
    } catch (error) {
      importing.say("bad", error.message);
    }
  }

  function row({ name, at, time, bytes, before_restore: isBeforeRestore }) {
    // The time is written as in the message that says which backup undoes a change.
    const when = `${date(at)}${time ? ` at ${time}` : ""}${isBeforeRestore ? ", before a change" : ""}`;
    return h(
      "li",
      h("span.disc", icon("disk")),
      h(".words", h("strong", when), h("span.quiet", size(bytes))),
      h(
        ".actions",
        button(
          "Restore",
          () => restore(`the backup of ${when}`, address("/api/restore", { name })),
          { name: `Restore the backup of ${when}` },
        ),
        button("", () => download(`/api/backups/${encodeURIComponent(name)}`), {
          picture: "download",
          look: "bare",
          name: `Download the backup of ${when}`,
        }),
      ),
    );
  }

  const backups = card(
    "Backups",
    {
      about:
        "A backup holds remembered visitors too. Erasing someone cannot reach a copy that you download, so keep it safe and not for long.",
    },
    h(
      ".actions",
      button("Download a backup", () => download("/api/backup", "POST"), {
        picture: "download",
        look: "primary",
      }),
      filePicker("Restore from a file", ([file]) => restore(file.name, "/api/restore", file)).node,
    ),
    restoring.node,
    list,
  );
  const nextKiosk = card(
    "Set up the next kiosk",
    {
      about:
        "One file with the personality and the knowledge, and no visitors or passwords. Export it here, and import it there.",
    },
    h(
      ".actions",
      button("Export", () => download("/api/export"), { picture: "download" }),
      filePicker("Import", bringIn).node,
    ),
    importing.node,
  );
  const daily = card(
    "Daily backups",
    {},
    settingsForm([drive, keep], [drive.node, keep.node]).node,
  );
  return { node: h(".split", backups, h(".stack", nextKiosk, daily)), enter: refresh };
}

function whatItReplaces({ documents, replaced, changes }) {
  const replacing = replaced.length ? ` It replaces ${replaced.join(", ")}.` : "";
  return [
    h("p", `It brings ${count(documents.length, "document")}.${replacing}`),
    h("p.quiet", "This kiosk’s own places, corrections and directions stay."),
    changeList(changes),
  ];
}
