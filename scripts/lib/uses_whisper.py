"""Exits with 0 if the profile or the settings choose a Whisper model for hearing."""

import sys

from firmware_app.contracts.errors import UsherError
from firmware_app.engines.preparation.manifest import read_profile
from firmware_app.runtime.folders import data_folder
from firmware_app.settings.loading import load_settings, profile_name


def uses_whisper() -> bool:
    try:
        own = load_settings(data_folder()).models.hear  # only a Whisper model is accepted there
        return bool(own) or not read_profile(profile_name()).roles["hear"].file.endswith(".onnx")
    except UsherError:  # the command that follows the set-up explains it
        return False


sys.exit(0 if uses_whisper() else 1)
