"""Makes the Usher in a folder of wheels into one that no appliance should keep."""

import sys
import zipfile
from pathlib import Path

RUN = """
import os, time
from firmware_app.runtime.folders import data_folder
from firmware_app.runtime.supervisor import notify

def main(arguments):
    (data_folder() / "usher.db").write_text("spoilt")
    (data_folder() / "spoilt").touch()
    notify("READY=1")
    time.sleep(15)
    os.abort()
"""

(wheel,) = Path(sys.argv[1]).glob("usher_avatar-*.whl")
with zipfile.ZipFile(wheel) as old:
    files = {name: old.read(name) for name in old.namelist()}
with zipfile.ZipFile(wheel, "w") as new:
    for name, content in (files | {"firmware_app/cli/run.py": RUN}).items():
        new.writestr(name, content)
