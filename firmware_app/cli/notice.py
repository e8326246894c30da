"""`usher notice`"""

from argparse import Namespace

from firmware_app.admin import notices
from firmware_app.admin.knowledge import open_library
from firmware_app.runtime.folders import data_folder


def main(arguments: Namespace) -> None:
    with open_library(data_folder()) as library:
        match arguments.action:
            case "add":
                added = notices.add(
                    library, arguments.text, arguments.first_day, arguments.last_day
                )
                print(f"Added notice {_described(added)}")
            case "list":
                for each in notices.listed(library):
                    print(_described(each))
            case "remove":
                print(f"Removed: {notices.remove(library, arguments.number).text}")


def _described(notice: notices.Posted) -> str:
    first, last = notice.first_day, notice.last_day
    days = f"on {first}" if first == last else f"from {first} until {last}"
    return f"{notice.number}, {days}: {notice.text}"
