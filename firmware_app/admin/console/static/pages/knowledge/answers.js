// Knowledge: the answers that were typed here.

import { get, remove } from "../../api.js";
import { confirmed } from "../../kit/dialog.js";
import { fill, h } from "../../kit/dom.js";
import { count } from "../../kit/format.js";
import { button, card, empty } from "../../kit/parts.js";
import { toast } from "../../kit/toast.js";
import { teach } from "./teach.js";

export function answersPage() {
  const list = h("");
  const add = button("Teach an answer", async () => (await teach({})) && refresh(), {
    picture: "plus",
    look: "primary",
  });

  async function refresh() {
    const { answers } = await get("/api/answers");
    fill(
      list,
      answers.length
        ? h("ul.list", answers.map(row))
        : empty(
            "chat",
            "No typed answers yet",
            "They are the quickest way to add one fact, or to put one right.",
          ),
    );
  }

  function row(item) {
    const [first, ...others] = item.questions;
    const edit = async () => {
      if (!(await teach(item))) return;
      await refresh();
      add.focus({ preventScroll: true });
    };
    const drop = async () => {
      if (!(await confirmed("Remove this answer?", item.answer, "Remove"))) return;
      await remove("/api/document", { name: item.name, version: item.version }).finally(refresh);
      add.focus({ preventScroll: true });
      toast("Removed.");
    };
    return h(
      "li",
      h(
        ".words",
        h("strong", first),
        h("span", item.answer),
        others.length > 0 && h("span.quiet", `And ${count(others.length, "other wording")}`),
      ),
      h(
        ".actions",
        button("", edit, { picture: "edit", look: "bare", name: `Edit: ${first}` }),
        button("", drop, { picture: "trash", look: "bare", name: `Remove: ${first}` }),
      ),
    );
  }
  return {
    node: card("Typed answers", { about: "These are spoken word for word.", aside: add }, list),
    enter: refresh,
  };
}
