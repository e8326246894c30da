// The doctor, for an operator who has no terminal.

import { download, get } from "../../api.js";
import { fill, h } from "../../kit/dom.js";
import { count } from "../../kit/format.js";
import { button, card, note } from "../../kit/parts.js";

const TONES = { failure: "bad", warning: "warn" };

const told = ({ check, text, cure }) =>
  h("span", h("strong", `${check[0].toUpperCase()}${check.slice(1)}: `), `${text} ${cure}`);

function results(findings) {
  const faults = findings.filter((each) => each.grade in TONES);
  const others = findings.filter((each) => !faults.includes(each));
  return [
    !faults.length && note("good", "It found nothing wrong."),
    faults.map((each) => note(TONES[each.grade], told(each))),
    h(
      "details",
      h("summary", count(others.length, "other finding")),
      others.map((each) => h("p", told(each))),
    ),
  ];
}

export function doctorCard() {
  const shown = h(".stack.close", { role: "status" });
  const examine = async () => fill(shown, results((await get("/api/doctor")).findings));
  return card(
    "Check-up",
    {},
    h("p", "This checks the models, disk, backups, clock, power and devices. It changes nothing."),
    h(
      ".actions",
      button("Run the check-up", examine),
      button("Download its report", () => download("/api/doctor.txt"), { picture: "download" }),
    ),
    shown,
    h("p.quiet", "The report holds nothing about any visitor, so you can send it for help."),
  );
}
