// The dialog in which an answer is typed, or a typed one is edited.

import { get, put } from "../../api.js";
import { dialog } from "../../kit/dialog.js";
import { h } from "../../kit/dom.js";
import { text } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { toast } from "../../kit/toast.js";
import { keepingTyping } from "./versions.js";

export const MOST_WORDINGS = 50;

/** Resolves true if it was saved. With a `name` and `version`, that answer is replaced. */
export function teach({ questions = [], answer = "", name, version, wrong }) {
  const wordings = text("questions", "When a visitor asks", {
    rows: 3,
    hint:
      wrong && !questions.length
        ? "The visitor’s words were not kept, so type what they must have asked."
        : "One wording on each line. It also understands similar ones.",
  });
  const reply = text("answer", "It answers", {
    rows: 3,
    hint: "Spoken word for word, so write it as you would say it.",
  });
  wordings.set(questions.join("\n"));
  reply.set(answer);

  return dialog(wrong ? "Correct it" : name ? "Edit the answer" : "Teach an answer", (close) => {
    const save = keepingTyping({ name, version, said: answer }, async () => {
      const now = (await get("/api/answers")).answers.find((each) => each.name === name);
      return now && { name, version: now.version, said: now.answer };
    });
    const send = async (typed) => {
      const lines = typed.questions.split("\n").map((line) => line.trim());
      await save((key) =>
        put("/api/answers", { ...key, questions: lines.filter(Boolean), answer: typed.answer }),
      );
      close(true);
      toast("Saved. It gives that answer from now on.");
    };
    const node = form({ fields: [wordings, reply], submit: "Save the answer", send });
    if (questions.length) queueMicrotask(reply.focus);
    return [wrong && h("blockquote", h("p.quiet", "It said"), wrong), node];
  });
}

/** Edits the typed answer that has this question already, or else teaches a new one. */
export async function correct(question, wrong) {
  const plain = (words) =>
    words
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(" ");
  const { answers } = await get("/api/answers");
  const own = answers.find(({ questions }) => questions.some((q) => plain(q) === plain(question)));
  return teach({ questions: question ? [question] : [], ...own, wrong });
}
