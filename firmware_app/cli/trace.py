"""`usher trace`"""

import json
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from firmware_app.admin.client import send
from firmware_app.cli import printable
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import ReadDenials, ReadTrace
from firmware_app.runtime.folders import data_folder

LISTED = 50


def main(arguments: Namespace) -> None:
    if arguments.denials:
        for each in send(data_folder(), ReadDenials()):
            print(json.dumps(each) if arguments.json else _denial(each))
        return
    filters = {name: getattr(arguments, name) for name in ("since", "until", "said")}
    is_list = arguments.replies or any(filters.values())
    usual = LISTED if is_list else 1
    last = usual if arguments.last is None else arguments.last
    turns = send(data_folder(), ReadTrace({"number": arguments.number, "last": last} | filters))
    if arguments.number is not None and not turns:
        raise UsherError(f"There is no turn {arguments.number}. See `usher trace --replies`.")
    if not (turns or arguments.json):
        print("No turn has been kept that fits.")
    for turn in turns:
        lines = [_summary(turn)] if is_list else [*_in_full(turn), ""]
        print(json.dumps(turn) if arguments.json else "\n".join(map(printable, lines)))


def _denial(each: dict[str, Any]) -> str:
    wanted = f"{each['mode']} {each['category']} ({each['scope']})"
    return f"{each['module']} was not let {wanted}: {each['times']} times, last at {each['last']}"


def _summary(turn: dict[str, Any]) -> str:
    documents = ", ".join(dict.fromkeys(each["document"] for each in turn["sources"]))
    return f"{turn['number']}  {turn['at']}  {turn['said']}" + f"  [{documents}]" * bool(documents)


def _in_full(turn: dict[str, Any]) -> Iterator[str]:
    private = turn.get("during_visit", {})
    cut_short = ", interrupted" * turn["interrupted"]
    yield f"Turn {turn['number']} at {turn['at']}: {turn['cause']}, {turn['move']}{cut_short}"
    if perceived := turn.get("perceived"):
        yield f"Heard      {private.get('heard') or '(not kept past the visit)'}"
        known = perceived | {name: private.get(name) for name in ("feeling", "subject")}
        yield f"Perceived  {_pairs(known)}"
    yield f"Said       {private.get('said', turn['said']) or '(nothing)'}"
    for source in turn["sources"]:
        where = " > ".join(filter(None, (source["document"], source["heading"])))
        yield f"Source     {where}: {source['text']}"
    if "steps" not in turn:
        yield "Its steps are no longer kept."
        return
    if sections := private.get("sections"):
        yield from (f"Section    {name}: {text}" for name, text in sections.items())
    elif turn["sections"]:
        yield f"Sections   {', '.join(turn['sections'])}"
    yield f"Timings    {_pairs(dict(sorted(turn['timings'].items(), key=lambda each: each[1])))}"
    yield from (f"{step['at_ms']:9.1f}  {_step(step)}" for step in turn["steps"])
    for call in private.get("calls", ()):
        yield f"Call       {call['tool']} {call['asked']} gave {call['answer']}"


def _step(step: dict[str, Any]) -> str:
    match step["step"]:
        case "directive":
            goal = f"{step['instruction']} to {step['module']}: {step['goal']}"
            if "outcome" not in step:
                return f"{goal}, still under way"
            reason = f" ({step['reason']})" if step["reason"] else ""
            return f"{goal}, {step['outcome']}{reason} in {step['ms']} ms"
        case "mcp":
            outcome = "answered" if step["ok"] else "failed"
            return f"  MCP {step['server']}.{step['tool']} {outcome} in {step['ms']} ms"
    fields = {name: value for name, value in step.items() if name not in ("at_ms", "step")}
    return f"{step['step'].capitalize()}: {_pairs(fields)}"


def _pairs(fields: dict[str, Any]) -> str:
    return ", ".join(f"{name} {value}" for name, value in fields.items() if value not in (None, ""))
