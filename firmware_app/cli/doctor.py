"""`usher doctor`"""

import json
import shutil
import textwrap
from argparse import Namespace
from dataclasses import asdict

from firmware_app.admin.doctor.examination import Examination
from firmware_app.admin.doctor.findings import Finding, Grade
from firmware_app.cli import printable
from firmware_app.contracts.errors import UsherError
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.folders import data_folder, models_folder
from firmware_app.settings.loading import profile_name

INDENT = 21


def main(arguments: Namespace) -> None:
    examination = Examination(data_folder(), models_folder(), profile_name(), SystemClock())
    findings = []
    for finding in examination.findings(arguments.quick):
        findings.append(finding)
        if not arguments.json:
            print(_shown(finding), flush=True)
    failed = list(dict.fromkeys(each.check for each in findings if each.grade is Grade.FAILURE))
    if arguments.json:
        print(json.dumps({"can_run": not failed, "findings": [asdict(each) for each in findings]}))
    if failed:
        raise UsherError(f"It cannot run. See what is said above about: {', '.join(failed)}.")
    if not arguments.json:
        warnings = sum(each.grade is Grade.WARNING for each in findings)
        print(f"\nUsher can run. Warnings: {warnings or 'none'}.")


def _shown(finding: Finding) -> str:
    """Paths and commands stay whole, so that they can be copied."""
    width = max(40, shutil.get_terminal_size((100, 0)).columns - INDENT)
    lines = [
        line
        for text in (finding.text, finding.cure and f"-> {finding.cure}")
        for line in textwrap.wrap(
            printable(text), width, break_long_words=False, break_on_hyphens=False
        )
    ]
    grade = finding.grade.upper() if finding.cure and finding.grade != Grade.NOTE else finding.grade
    return f"{grade:<8}{finding.check:<{INDENT - 8}}" + f"\n{' ' * INDENT}".join(lines)
