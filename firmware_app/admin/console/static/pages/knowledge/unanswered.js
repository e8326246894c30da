// Knowledge: what visitors asked in vain, most asked first. Typing an answer teaches it.

import { download, get, pause, post, put } from "../../api.js";
import { confirmed } from "../../kit/dialog.js";
import { fill, h, keyedRows, whenChanged } from "../../kit/dom.js";
import { text } from "../../kit/fields.js";
import { form } from "../../kit/form.js";
import { count, number } from "../../kit/format.js";
import { button, card, empty, latest, pager } from "../../kit/parts.js";
import { toast } from "../../kit/toast.js";
import { correct, MOST_WORDINGS } from "./teach.js";

const LIMIT = 20;
const REGROUP_MS = 1000;

export function unansweredPage() {
  let offset = 0;
  const list = h("ol.list.unanswered");
  const blank = empty(
    "check",
    "Nothing is waiting",
    "When a visitor asks something that your documents don’t cover, it appears here.",
  );
  const showRows = keyedRows(list, ({ questions }) => questions[0].question, row);
  const working = h("p.quiet", "It is sorting these, and trying them on your documents again.");
  const settledNow = h("");
  const showAnswered = whenChanged(
    settledNow,
    (answered) => answered.length > 0 && nowAnswered(answered),
  );
  const pages = pager((to) => {
    offset = to;
    return refresh().then(() => node.scrollIntoView());
  });
  const aside = button("CSV", () => download("/api/unanswered.csv"), {
    picture: "download",
    name: "Download as CSV",
  });
  const node = card(
    "Questions it could not answer",
    {
      about:
        "The most asked come first. Type an answer as you would say it, and it knows it from then on.",
      aside,
    },
    working,
    list,
    blank,
    pages.node,
    settledNow,
  );

  let isGrouping = false;
  const refresh = latest(
    () => get("/api/unanswered", { offset, limit: LIMIT }),
    ({ total, groups, grouping, answered }) => {
      isGrouping = grouping;
      showRows(groups);
      showAnswered(answered);
      working.hidden = !grouping;
      blank.hidden = total > 0 || grouping;
      pages.show(offset, LIMIT, total);
    },
  );

  function row({ questions: [{ question: first }] }) {
    let asked;
    const leftOut = new Set();
    const wordings = () => asked.filter((each) => !leftOut.has(each));
    const [times, others] = [h("span.disc"), h("")];
    const answer = text("answer", `The answer to “${first}”`, {
      placeholder: "Type the answer",
    });
    const settled = async (news) => {
      await refresh();
      (list.querySelector("input") ?? node.querySelector("h2")).focus({ preventScroll: true });
      toast(news);
    };
    const send = async (typed) => {
      await put("/api/answers", {
        questions: wordings().slice(0, MOST_WORDINGS),
        answer: typed.answer,
      });
      await settled("Taught. It gives that answer from now on.");
    };
    const dismiss = async () => {
      if (
        !(await confirmed(
          "Dismiss this question?",
          `“${first}” leaves the list, with its count, until someone asks it again.`,
          "Dismiss",
        ))
      )
        return;
      await post("/api/unanswered/dismiss", { questions: wordings() });
      await settled("Dismissed.");
    };
    const layout = (go) => h(".inline", answer.node, go);

    const showOthers = whenChanged(
      others,
      (rest) => rest.length > 0 && otherWordings(rest, leftOut),
    );
    function update(group) {
      asked = group.questions.map(({ question }) => question);
      fill(times, number(group.times), h("span.unseen", group.times === 1 ? " time" : " times"));
      showOthers(group.questions.slice(1));
    }
    return {
      node: h(
        "li",
        times,
        h(".words", h("strong", first), others),
        button("", dismiss, { picture: "close", look: "bare", name: `Dismiss: ${first}` }),
        form({ fields: [answer], submit: "Teach", send, layout }),
      ),
      update,
    };
  }

  function nowAnswered(answered) {
    const clear = async () => {
      await post("/api/unanswered/dismiss", {
        questions: answered.map(({ question }) => question),
      });
      await refresh();
      node.querySelector("h2").focus({ preventScroll: true });
    };
    const item = ({ question, reply }) =>
      h(
        "li",
        h(".words", h("strong", question), h("span", reply)),
        button("This was wrong", () => correct(question, reply).then(() => refresh()), {
          look: "bare",
          name: `This was wrong: ${question}`,
        }),
      );
    return h(
      "details",
      h("summary", `It now answers ${count(answered.length, "earlier question")}`),
      h("ul.list", answered.map(item)),
      h(".actions", button("Clear these", clear)),
    );
  }

  async function enter(signal) {
    await refresh();
    followGrouping(signal).catch(() => {}); // the list is right without it, only less tidy
  }

  async function followGrouping(signal) {
    while (await pause(REGROUP_MS).then(() => !signal.aborted)) {
      const isTyping = [...list.querySelectorAll("form input")].some((box) => box.value);
      if (isGrouping && !isTyping) await refresh(); // regrouping could take a row from under them
    }
  }
  return { node, enter };
}

/** Grouping goes by meaning and can be wrong, so a wording can be left out of what is taught. */
function otherWordings(questions, leftOut) {
  const boxes = questions.map(({ question, times }) => {
    const onchange = ({ target }) =>
      target.checked ? leftOut.delete(question) : leftOut.add(question);
    const box = h("input", { type: "checkbox", checked: !leftOut.has(question), onchange });
    return h("label.wording", box, `${question} (${number(times)})`);
  });
  const advice = h("p.quiet", "Untick any that need a different answer.");
  return h("details", h("summary", count(questions.length, "other wording")), advice, boxes);
}
