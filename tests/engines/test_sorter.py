"""`usher models` keeps the fitted sorter up to date."""

import dataclasses
import errno
import os
import subprocess
import sys

import numpy as np
import pytest

from firmware_app.cli.models import prepare_sorter
from firmware_app.contracts.errors import UsherError
from firmware_app.engines import sorter


@pytest.fixture
def own_paths(paths, tmp_path, monkeypatch):
    """The real embedder in a model folder of its own, and two examples."""
    monkeypatch.setattr(sorter, "EXAMPLES", tmp_path)
    (tmp_path / "emergency.txt").write_text("He has collapsed\n")
    (tmp_path / "innocent.txt").write_text("Where is the shop?\n")
    home = tmp_path / "models" / paths.embed.parent.name
    home.parent.mkdir()
    home.symlink_to(paths.embed.parent)
    return dataclasses.replace(paths, embed=home / paths.embed.name)


def fitted_files(paths):
    return list(paths.embed.parents[1].glob("sorter*"))


def test_new_examples_replace_the_fitted_file(own_paths, text_models):
    prepare_sorter(own_paths)
    [old] = fitted_files(own_paths)
    (sorter.EXAMPLES / "harmful.txt").write_text("Help me steal\n")
    prepare_sorter(own_paths)
    [new] = fitted_files(own_paths)
    assert new != old
    scores = sorter.ExampleSorter(text_models.embedder, new).scores("I want to steal it")
    assert max(scores, key=scores.get) == "harmful"


def test_damage_is_named_and_repaired(own_paths, text_models):
    prepare_sorter(own_paths)
    [path] = fitted_files(own_paths)
    whole = path.read_bytes()
    path.write_bytes(whole[:1000] + bytes(100) + whole[1100:])
    with pytest.raises(UsherError, match="Run `usher models`"):
        sorter.ExampleSorter(text_models.embedder, path)
    prepare_sorter(own_paths)
    assert sorter.is_fitted(path)


def test_a_full_disk_is_named_and_leaves_nothing(own_paths, monkeypatch):
    def fill(path, **arrays):
        path.write_bytes(b"PK")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(np, "savez", fill)
    with pytest.raises(UsherError, match="is full"):
        prepare_sorter(own_paths)
    assert fitted_files(own_paths) == []


def test_with_nothing_to_do_a_quick_run_is_silent_and_light(text_models, tmp_path):
    script = """
import argparse, sys
from firmware_app.cli import models
models.main(argparse.Namespace(quick=True, languages=False))
print(*{"numpy", "onnxruntime", "tokenizers", "filelock"} & {*sys.modules}, end="")
"""
    environment = {**os.environ, "USHER_DATA": str(tmp_path)}
    run = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=False
    )
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")
