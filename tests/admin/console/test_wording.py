import pytest

from firmware_app.admin.console.wording import for_the_page
from firmware_app.contracts.errors import UsherError
from firmware_app.modules.storage.database import Database


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        (
            "To undo this, restore /opt/usher/data/backups/000003-2030-05-14-before-restore.usher.",
            "To undo this, restore the backup of 14 May marked “before a change”.",
        ),
        (
            "To undo this, restore /data/backups/000004-2030-05-14-090507-before-restore.usher.",
            "To undo this, restore the backup of 14 May at 09:05:07 marked “before a change”.",
        ),
        (
            "/data/usher.db was written by a newer Usher. Upgrade this one.",
            "The kiosk's store was written by a newer Usher. Upgrade this one.",
        ),
        ("Plug it in, or clear backup.folder.", "Plug it in, or clear “Backup stick”."),
        (
            "There is no document 'a'. See `usher knowledge list`.",
            "There is no document 'a'. It may have been removed.",
        ),
        ("hours.csv: see https://example.org/a/b on 04/05/2030.", None),
    ],
)
def test_a_page_is_shown_no_path_and_no_name_from_the_code(said, shown):
    assert for_the_page(said) == (shown or said)


def test_a_damaged_database_is_told_of_in_plain_words(tmp_path):
    (path := tmp_path / "usher.db").write_bytes(b"x" * 5000)
    with pytest.raises(UsherError) as refusal:
        Database(path)
    assert for_the_page(str(refusal.value)) == (
        "Cannot use the kiosk's store: it is damaged. Put back a copy with Restore, under Health, "
        "or restart Usher to put back the last backup."
    )
