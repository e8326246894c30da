"""`usher models`"""

import contextlib
from argparse import Namespace
from pathlib import Path

from firmware_app.engines import sorter
from firmware_app.engines.preparation import disk
from firmware_app.engines.preparation.languages import prepare_languages
from firmware_app.engines.preparation.locate import ModelPaths, locate
from firmware_app.engines.preparation.prepare import LOCK, prepare
from firmware_app.engines.preparation.progress import say
from firmware_app.host import voices
from firmware_app.language import phrasebooks
from firmware_app.runtime.folders import data_folder, models_folder
from firmware_app.settings.loading import load_settings, profile_name

FITTING_THREADS = 2  # the examples are short, so more would gain nothing


def main(arguments: Namespace) -> None:
    settings = load_settings(data_folder())
    own, also = settings.models, settings.languages.also
    folder, profile = models_folder(), profile_name()
    is_first = not any(folder.glob("*/"))
    prepare(folder, profile, own, quick=arguments.quick)
    prepare_sorter(locate(folder, profile, own))
    if is_first or not arguments.quick:  # a start must not wait on the network for these
        voices.fetch(folder, profile)
    if also or arguments.languages:
        codes = list(phrasebooks) if arguments.languages else also
        prepare_languages(folder, codes, quick=arguments.quick)


def prepare_sorter(paths: ModelPaths) -> None:
    path = sorter.fitted_path(paths.embed)
    if not sorter.is_fitted(path):
        with disk.explained(path.parent):
            _fit(paths, path)
    with contextlib.suppress(OSError):  # tidying is no reason to need to write
        for stale in sorter.stale_files(path):
            stale.unlink()


def _fit(paths: ModelPaths, path: Path) -> None:
    from filelock import FileLock

    from firmware_app.engines.text.models import TextEmbedder

    with FileLock(path.with_name(LOCK)):
        if not sorter.is_fitted(path):  # whoever held the lock may have fitted it
            say("Fitting the sorter to its examples")
            sorter.fit(TextEmbedder(paths.embed, FITTING_THREADS), sorter.read_examples(), path)
