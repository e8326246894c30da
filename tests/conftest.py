import inspect
import os
from unittest.mock import patch

import hypothesis
import pytest
from mcp.server.mcpserver.tools import Tool

from firmware_app.engines.loading import load_text_models
from firmware_app.engines.preparation.locate import locate
from firmware_app.runtime.folders import models_folder
from firmware_app.settings.loading import load_settings
from scripts.bench.cached_models import with_memory
from tests.rig import Rig

os.environ["USHER_PROFILE"] = "lite"
hypothesis.settings.register_profile("untimed", deadline=None)
hypothesis.settings.load_profile("untimed")


@pytest.fixture(scope="session")
def settings(tmp_path_factory):
    return load_settings(tmp_path_factory.mktemp("defaults"))


@pytest.fixture(scope="session")
def paths(settings):
    return locate(models_folder(), "lite", settings.models)


@pytest.fixture(scope="session")
def text_models(paths):
    return with_memory(load_text_models(paths, threads=1))


@pytest.fixture(scope="session", autouse=True)
def schemas_made_once():
    """Hundreds of tests wire the modules, and the SDK would make each tool's schemas every time."""
    make, made = Tool.from_function, {}

    def from_function(function, **options):
        key = inspect.unwrap(function).__code__
        if key not in made:
            made[key] = make(function, **options)
        return made[key].model_copy(update={"fn": function})

    with patch.object(Tool, "from_function", from_function):
        yield


@pytest.fixture
def rig(settings, tmp_path, text_models):
    return Rig(settings, tmp_path, text_models)
