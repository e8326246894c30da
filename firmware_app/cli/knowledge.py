"""`usher knowledge`"""

import os
import shlex
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from firmware_app.admin import translations
from firmware_app.admin.knowledge import ALWAYS, one_line, open_library
from firmware_app.admin.knowledge_check import Clash, Findings, Omission, briefly, source_of
from firmware_app.contracts.documents import Correction
from firmware_app.contracts.knowledge import Document, Validity
from firmware_app.engines.preparation.languages import prepare_languages
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.folders import data_folder, models_folder
from firmware_app.settings.loading import load_settings

NICENESS = 19  # an appliance that is talking on the same machine comes first
BRIEFLY = 5  # reasons for a document, parts for a reason, and disagreements, that `add` prints


def main(arguments: Namespace) -> None:
    os.nice(NICENESS)
    with open_library(data_folder()) as library:
        match arguments.action:
            case "add":
                days = Validity(arguments.first_day, arguments.last_day)
                validity = days if arguments.always or days != ALWAYS else None
                added = library.add(arguments.files, validity, arguments.dates)
                _print_added(added, library.check())
                names = [each.name for each in added]
                _print_unfit(each for each in library.unfit() if each[0].name in names)
                for new, old in library.older_copies(names).items():
                    command = shlex.join(["usher", "knowledge", "replace", old, new])
                    print(f"{new} looks like a new copy of {old}. To use it alone, run: {command}")
            case "replace":
                new_copy = library.supersede(arguments.old, arguments.new)
                print(f"Kept only {_described(new_copy)}")
                _print_unfit(each for each in library.unfit() if each[0] == new_copy)
            case "check":
                found = library.check()
                for omission in found.left_out:
                    _print_omission(omission, f"{omission.document}: left out", None)
                for clash in found.disagreements:
                    _print_clash(clash)
                _print_unfit(unfit := library.unfit())
                if not (found.left_out or found.disagreements or unfit):
                    print("Nothing was left out, and no prices, hours or floors disagree.")
            case "list":
                for document in library.documents():
                    print(f"{_described(document)}, added {document.added[:10]}")
            case "remove":
                print(f"Removed {library.remove(arguments.name)}")
            case "show":
                for passage in library.passages(arguments.name):
                    context = passage.question or passage.heading
                    notes = f"  [{context}]" * bool(context) + "  (corrected)" * passage.corrected
                    print(f"{passage.kind:<11}{passage.text}{notes}")
            case "answer":
                library.answer(arguments.question, arguments.answer)
                print("Saved the answer")
            case "translate":
                _translate(library.data)
            case "unanswered":
                for question, times in library.unanswered():
                    print(f"{times:>5}  {question}")


def _translate(data: Path) -> None:
    settings, clock = load_settings(data), SystemClock()
    if not (also := settings.languages.also):
        print('No other language is turned on. Set `also = ["es"]` under [languages], for one.')
        return
    prepare_languages(models_folder(), also, quick=True)
    translations.translate_now(data, settings, clock)
    for code in also:
        lines = translations.listed(data, settings, clock, code)
        used = sum(not each.fault for each in lines)
        print(f"{code}: {used:,} of {len(lines):,} lines have a translation that may be used.")
    print("The others are said in English. The console's Knowledge page lists and corrects them.")


def _print_added(added: list[Document], found: Findings) -> None:
    is_cut = False
    for document in added:
        print(f"Added {_described(document)}")
        omissions = [each for each in found.left_out if each.document == document.name]
        for omission in briefly(omissions, BRIEFLY):
            _print_omission(omission, "  Left out", BRIEFLY)
        is_cut |= len(omissions) > BRIEFLY or any(each.parts[BRIEFLY:] for each in omissions)
    names = {document.name for document in added}
    clashes = [c for c in found.disagreements if names & {c.first.document, c.second.document}]
    for clash in clashes[:BRIEFLY]:
        _print_clash(clash)
    if clashes[BRIEFLY:]:
        print(f"{len(clashes):,} facts disagree in all.")
    if is_cut or clashes[BRIEFLY:]:
        print("`usher knowledge check` lists them all.")


def _print_unfit(unfit: Iterable[tuple[Document, Correction]]) -> None:
    for document, correction in unfit:
        print(f"{document.name} has changed, so this correction is no longer said:")
        print(f"    {one_line(' '.join(each.text for each in correction.now))}")


def _print_omission(omission: Omission, lead: str, most: int | None) -> None:
    count = len(omission.parts)
    print(f"{lead} {count:,} part{'' if count == 1 else 's'}, because {omission.why}:")
    for part in omission.parts[:most]:
        print(f"    {': '.join(filter(None, (part.at, part.what)))}")
    if most and count > most:
        print(f"    and {count - most:,} more")


def _print_clash(clash: Clash) -> None:
    outcome = {
        "corrected": "Visitors hear the first, which is your correction",
        "newer": "Visitors hear the first, which is newer",
        None: "Visitors may hear either, so correct or remove one",
    }
    print(f"These disagree. {outcome[clash.settled_by]}:")
    for passage in (clash.first, clash.second):
        print(f"    {one_line(passage.text)}  [{one_line(source_of(passage))}]")


def _described(document: Document) -> str:
    count, validity = len(document.ids), document.validity
    text = f"{document.name}: {count:,} passage{'' if count == 1 else 's'}"
    if validity.first_day:
        text += f", from {validity.first_day}"
    if validity.last_day:
        text += f", until {validity.last_day}"
    return text
