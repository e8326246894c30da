"""How much one file may hold. Each limit is far above a venue's real documents."""

from firmware_app.contracts.errors import UsherError

TEXT_BYTES = 5_000_000  # Markdown, text, CSV, HTML and calendars
FILE_BYTES = 100_000_000  # PDF, DOCX and XLSX, which hold pictures
UNZIPPED_BYTES = 200_000_000
MARKUP_BYTES = 40_000_000  # the XML among them, which is parsed in memory
PAGES = 1_000
ROWS = 50_000
COLUMNS = 200
NESTING = 100
PARAGRAPH_CHARACTERS = 200_000
PASSAGES = 50_000
CALENDAR_DAYS = 366  # how far ahead a calendar is read
CALENDAR_EVENTS = 10_000  # in that time, counting each repeat
CALENDAR_STEPS = 500_000  # the repeats before that time must be worked out too


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise UsherError(f"it is over the limit of {limit:,} {what}. Split it into smaller files.")


def check_size(size_bytes: int, limit_bytes: int, when: str = "") -> None:
    if size_bytes > limit_bytes:
        raise UsherError(
            f"it is over the limit of {limit_bytes // 1_000_000} MB{when}. "
            "Split it into smaller files."
        )
