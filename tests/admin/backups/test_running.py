"""With the real appliance and models."""

from firmware_app.admin.backups import daily
from firmware_app.admin.backups.making import back_up
from firmware_app.admin.backups.restoring import restore
from firmware_app.admin.client import send
from firmware_app.admin.knowledge import open_library
from firmware_app.admin.requests import serve_requests
from firmware_app.app.appliance import Setup
from firmware_app.app.startup import started
from firmware_app.contracts.requests import ForgetVisitor, ListVisitors
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.troubles import TroubleList
from firmware_app.settings.loading import load_settings
from tests.admin.backups.folder import contents, holders

ASKED = "Where is the cloakroom?"


def test_a_running_appliance_is_backed_up_restored_and_mended(tmp_path, text_models):
    data, clock, troubles = tmp_path / "data", SystemClock(), TroubleList()

    def teach(answer):
        with open_library(data, clock, text_models.retriever) as library:
            library.answer(ASKED, answer)

    def say(subject, line):
        usher.wait_for(usher.identify(subject))
        return usher.wait_for(usher.type(line)).text

    teach("The cloakroom is under the stairs.")
    with started(Setup(data, load_settings(data), clock, troubles)) as usher:
        serve_requests(usher)
        for subject in ("zelphine", "bo", None):
            say(subject, ASKED)
        (data / "settings.toml").write_text('persona.name = "Juniper"')
        back_up(data, tmp_path / "file", clock)

        (data / "settings.toml").unlink()
        teach("The cloakroom is in the attic.")
        send(data, ForgetVisitor("zelphine"))
        assert "attic" in say("later", ASKED)
        restore(data, tmp_path / "file", clock)

        assert "stairs" in say(None, ASKED)
        assert [each["id"] for each in send(data, ListVisitors())] == ["bo"]
        assert usher.settings.persona.name == "Juniper"
        daily.back_up_if_due(data, usher.settings, clock, troubles)

        (data / f"usher.db.damaged-{(data / 'usher.db').stat().st_ino}").touch()
        daily.back_up_if_due(data, usher.settings, clock, troubles)
        assert "usher.db is back" in troubles.current["database"]
        assert "stairs" in say(None, ASKED)
    assert contents(data)["replies"] and holders("zelphine", data) == []
