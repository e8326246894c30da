"""`usher console`"""

from argparse import Namespace

from firmware_app.admin.console.credentials import Password
from firmware_app.contracts.errors import UsherError
from firmware_app.runtime.folders import data_folder


def main(arguments: Namespace) -> None:
    password = Password(data_folder())
    code = password.reset() if arguments.action == "reset" else password.code
    if code is None:
        raise UsherError(
            "The console has a password, so there is no code. "
            "If it is forgotten, run `usher console reset`."
        )
    print(code)
