// Knowledge: the venue's documents.

import { get, put, remove } from "../../api.js";
import { confirmed, dialog } from "../../kit/dialog.js";
import { fill, h } from "../../kit/dom.js";
import { text } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { count, date } from "../../kit/format.js";
import { icon } from "../../kit/icons.js";
import { button, card, empty } from "../../kit/parts.js";
import { toast } from "../../kit/toast.js";
import { checkCard } from "./check.js";
import { showUnderstood } from "./understood.js";
import { uploadCard } from "./upload.js";

export function documentsPage() {
  const list = h("");
  const shelf = card("What it knows", {}, list);
  const check = checkCard(refresh);

  async function refresh() {
    const { documents } = await get("/api/documents");
    fill(
      list,
      documents.length
        ? h("ul.list", documents.map(row))
        : empty(
            "book",
            "No documents yet",
            "Until you add one, it can chat but knows nothing about your venue.",
          ),
    );
    return check.refresh();
  }

  function row({ name, version, passages, added, first_day: from, last_day: until }) {
    const about = [
      count(passages, "fact"),
      `added ${date(added)}`,
      from && `from ${date(from)}`,
      until && `until ${date(until)}`,
    ];
    const drop = async () => {
      if (
        !(await confirmed(
          `Remove ${name}?`,
          "It will no longer answer from this document. You can add the file again later.",
          "Remove",
        ))
      )
        return;
      await remove("/api/document", { name, version }).finally(refresh);
      shelf.querySelector("h2").focus();
      toast(`Removed ${name}.`);
    };
    const redate = async () => {
      if (!(await daysDialog(name, version, [from, until]))) return;
      await refresh();
      shelf.querySelector("h2").focus();
    };
    const review = () =>
      showUnderstood(name).then(async (isEdited) => {
        if (!isEdited) return;
        await refresh();
        shelf.querySelector("h2").focus();
      });
    return h(
      "li",
      h("span.disc", icon("file")),
      h(".words", h("strong", name), h("span.quiet", about.filter(Boolean).join(" · "))),
      h(
        ".actions",
        button("Review", review, { name: `Review ${name}` }),
        button("", redate, { picture: "clock", look: "bare", name: `Days of ${name}` }),
        button("", drop, { picture: "trash", look: "bare", name: `Remove ${name}` }),
      ),
    );
  }
  const node = h(".stack", h(".split.documents", uploadCard(refresh), shelf), check.node);
  return { node, enter: refresh };
}

function daysDialog(name, version, days) {
  const fields = [
    text("first_day", "In force from", { type: "date", hint: "Leave both empty for always." }),
    text("last_day", "Until", { type: "date" }),
  ];
  fields.forEach((each, at) => each.set(days[at]));
  return dialog(`When ${name} is used`, (close) => {
    const send = async () =>
      close(
        await put("/api/document", {
          name,
          version,
          days: fields.map((each) => each.get() || null),
        }),
      );
    return form({ fields, submit: "Save the days", send });
  });
}
