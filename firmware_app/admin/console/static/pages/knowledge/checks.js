// Knowledge: the taught questions, asked again after every change.

import { get, post } from "../../api.js";
import { fill, h, whenChanged } from "../../kit/dom.js";
import { count } from "../../kit/format.js";
import { badge, button, card, empty } from "../../kit/parts.js";
import { keepFresh } from "../../kit/polling.js";
import { correct } from "./teach.js";

const EVERY_MS = 1500;

const needsYou = (check) => !check.holds || check.documents_changed;

export function checksPage() {
  const [summary, list] = [h("p", { role: "status" }), h("")];
  const about =
    "It asks itself every question that you have taught or corrected, each time your documents change.";
  const node = card("Your own checks", { about }, summary, list);
  const showList = whenChanged(list, (checks) =>
    checks === null
      ? empty(
          "check",
          "Nothing to check yet",
          "Teach an answer, or press “This was wrong” on a reply.",
        )
      : h("ul.list", checks.map(row)),
  );

  async function refresh() {
    const { checks, pending } = await get("/api/answers/checks");
    const faults = checks.filter(needsYou).length;
    const outcome = faults
      ? `${count(faults, "question needs", "questions need")} a look.`
      : `All is well with ${count(checks.length, "question")}.`;
    const news = pending
      ? `Checking between visits: ${pending} to go.`
      : checks.length
        ? outcome
        : "";
    if (summary.textContent !== news) fill(summary, news);
    showList(
      checks.length || pending ? checks.toSorted((a, b) => needsYou(b) - needsYou(a)) : null,
    );
  }

  function row({ question, answer, said, holds, in_documents: theirs, documents_changed: isNew }) {
    const then = async (act) => {
      await act();
      await refresh();
      node.querySelector("h2").focus({ preventScroll: true });
    };
    const state = !holds
      ? badge("It says something else", "bad")
      : isNew
        ? badge("Your documents have changed", "warn")
        : badge("Right", "good");
    return h(
      "li",
      h(
        ".words",
        h(".actions", h("strong", question), state),
        h("span", `Your answer: ${answer}`),
        !holds && h("span", `It says: ${said || "something of its own"}`),
        isNew && h("span", `Your documents now say: ${theirs.join(" ")}`),
      ),
      h(
        ".actions",
        isNew &&
          button("Keep my answer", () => then(() => post("/api/answers/checks", { question })), {
            name: `Keep my answer: ${question}`,
          }),
        button("", () => then(() => correct(question)), {
          picture: "edit",
          look: "bare",
          name: `Edit: ${question}`,
        }),
      ),
    );
  }
  return { node, enter: (signal) => keepFresh(refresh, EVERY_MS, signal) };
}
