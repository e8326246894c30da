"""`usher knowledge`"""

import os
from argparse import Namespace

from firmware_app.admin.knowledge import open_library
from firmware_app.contracts.knowledge import Document, Validity
from firmware_app.runtime.folders import data_folder

NICENESS = 19  # an appliance that is talking on the same machine comes first


def main(arguments: Namespace) -> None:
    os.nice(NICENESS)
    with open_library(data_folder()) as library:
        match arguments.action:
            case "add":
                validity = Validity(arguments.first_day, arguments.last_day)
                for document in library.add(arguments.files, validity, arguments.dates):
                    print(f"Added {_described(document)}")
            case "list":
                for document in library.documents():
                    print(f"{_described(document)}, added {document.added[:10]}")
            case "remove":
                print(f"Removed {library.remove(arguments.name)}")
            case "show":
                for passage in library.passages(arguments.name):
                    context = passage.question or passage.heading
                    print(f"{passage.kind:<11}{passage.text}{f'  [{context}]' if context else ''}")
            case "answer":
                library.answer(arguments.question, arguments.answer)
                print("Saved the answer")
            case "unanswered":
                for question, times in library.unanswered():
                    print(f"{times:>5}  {question}")


def _described(document: Document) -> str:
    count, validity = len(document.ids), document.validity
    text = f"{document.name}: {count:,} passage{'' if count == 1 else 's'}"
    if validity.first_day:
        text += f", from {validity.first_day}"
    if validity.last_day:
        text += f", until {validity.last_day}"
    return text
