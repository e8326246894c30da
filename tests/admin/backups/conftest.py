import pytest

from tests.admin.backups.folder import Folder


@pytest.fixture
def kiosk(tmp_path, settings):
    with Folder(tmp_path / "data", settings).opened() as kiosk:
        yield kiosk


@pytest.fixture
def stick(kiosk, tmp_path, monkeypatch):
    """A folder that passes for another disk for as long as it has its name."""
    monkeypatch.setattr(
        "firmware_app.admin.backups.stored.is_plugged_in", lambda at, data: at.is_dir()
    )
    (folder := tmp_path / "stick").mkdir()
    kiosk.use_stick(folder)
    return folder
