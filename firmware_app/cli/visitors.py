"""`usher visitors`"""

import json
from argparse import Namespace
from datetime import datetime, timedelta

from firmware_app.admin.client import send
from firmware_app.contracts.requests import ExportVisitor, ForgetVisitor, ListVisitors
from firmware_app.runtime.folders import data_folder
from firmware_app.settings.loading import load_settings


def main(arguments: Namespace) -> None:
    data = data_folder()
    keep_days = load_settings(data).social.keep_days
    match arguments.action:
        case "list":
            for visitor in send(data, ListVisitors()):
                seen = datetime.fromisoformat(visitor["seen_at"])
                keep = timedelta(days=min(keep_days, visitor.get("agreed_keep_days", keep_days)))
                dates = f"last seen {seen.date()}, expires {(seen + keep).date()}"
                print(visitor["id"], visitor["name"] or "(no name)", dates, sep="\t")
        case "export":
            print(json.dumps(send(data, ExportVisitor(arguments.id)), indent=2, ensure_ascii=False))
        case "forget":
            send(data, ForgetVisitor(arguments.id))
            print(f"Forgot {arguments.id}")
