"""The databases' versions. Add a function for each change, and never edit a released one."""

from sqlite_utils import Database, Migrations

from firmware_app.language import language

migrations = Migrations("usher")
visitor_migrations = Migrations("visitors")

_PROVENANCE = {"author": str, "written_at": str, "category": str, "scope": str}


@migrations()
def m001_knowledge(db: Database) -> None:
    for statement in (
        # AUTOINCREMENT never gives a number twice, so no passage takes over another's id.
        "CREATE TABLE documents (number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, "
        "passages INTEGER, first_day TEXT, last_day TEXT, typed INTEGER, embedder TEXT, "
        "author TEXT, written_at TEXT, category TEXT, scope TEXT)",
        "CREATE TABLE passages (id INTEGER PRIMARY KEY, kind TEXT, body BLOB)",
        "CREATE VIRTUAL TABLE passages_fts "
        f"USING fts5(words, tokenize='{language.search_tokeniser}')",
        "CREATE TABLE vectors (document INTEGER PRIMARY KEY, vectors BLOB)",
        "CREATE TABLE knowledge_revision AS SELECT 0 AS number",
    ):
        db.execute(statement)


@migrations()
def m002_tallies(db: Database) -> None:
    db.table("counts").create(
        {"day": str, "name": str, "value": int, **_PROVENANCE}, pk=("day", "name")
    )
    db.table("unanswered").create(
        {"key": str, "question": str, "times": int, **_PROVENANCE}, pk="key"
    )


@migrations()
def m003_own_state(db: Database) -> None:
    db.table("own_state").create({"id": int, "body": str, **_PROVENANCE}, pk="id")


@migrations()
def m004_control(db: Database) -> None:
    provenance = "author TEXT, written_at TEXT, category TEXT, scope TEXT"
    # AUTOINCREMENT remembers the highest number after its row has expired.
    numbered = "number INTEGER PRIMARY KEY AUTOINCREMENT"
    for statement in (
        f"CREATE TABLE orders (id INTEGER PRIMARY KEY, body TEXT, {provenance})",
        f"CREATE TABLE escalations ({numbered}, matter TEXT, raised_at TEXT, detail TEXT, "
        f"progress TEXT, {provenance})",
        f"CREATE TABLE replies ({numbered}, at TEXT, body TEXT, {provenance})",
        f"CREATE TABLE trace (number INTEGER PRIMARY KEY, body BLOB, {provenance})",
        f"CREATE TABLE denials (module TEXT, mode TEXT, wanted TEXT, wanted_scope TEXT, "
        f"times INTEGER, {provenance}, PRIMARY KEY (module, mode, wanted, wanted_scope))",
    ):
        db.execute(statement)


@migrations()
def m005_alerts_say_what_happened(db: Database) -> None:
    for column in ("kind", "heard"):
        db.execute(f"ALTER TABLE escalations ADD COLUMN {column} TEXT")


@migrations()
def m006_what_was_left_out(db: Database) -> None:
    """A document from before this has no row."""
    db.execute(
        "CREATE TABLE origins (document INTEGER PRIMARY KEY, sequence INTEGER, left_out BLOB)"
    )


@migrations()
def m007_corrections(db: Database) -> None:
    db.execute("ALTER TABLE origins ADD COLUMN corrections BLOB")


@migrations()
def m008_translations(db: Database) -> None:
    db.execute(
        "CREATE TABLE translations (language TEXT, original TEXT, text TEXT, fault TEXT, "
        "corrected INTEGER, author TEXT, written_at TEXT, category TEXT, scope TEXT, "
        "PRIMARY KEY (language, original))"
    )


@visitor_migrations()
def v001_visitors(db: Database) -> None:
    texts = dict.fromkeys(("id", "name", "consent", "consented_at", "seen_at", "body"), str)
    db.table("visitors").create({**texts, **_PROVENANCE}, pk="id").create_index(["seen_at"])


@visitor_migrations()
def v002_enrolments(db: Database) -> None:
    for statement in (
        "CREATE TABLE enrolments (id TEXT PRIMARY KEY, keep_days REAL, voiceprint BLOB, "
        "vectors INTEGER, speech_s REAL, code_hash BLOB UNIQUE, "
        "author TEXT, written_at TEXT, category TEXT, scope TEXT)",
        "CREATE TABLE code_salt AS SELECT randomblob(16) AS salt",
    ):
        db.execute(statement)


@visitor_migrations()
def v003_tags(db: Database) -> None:
    """A random number for each consent, by which an erasure is listed without naming anyone."""
    for statement in (
        "CREATE TABLE tags (id TEXT PRIMARY KEY, tag BLOB) WITHOUT ROWID",
        "INSERT INTO tags SELECT id, randomblob(8) FROM visitors",
        "CREATE TRIGGER tagging AFTER INSERT ON visitors BEGIN "
        "DELETE FROM tags WHERE id = new.id; INSERT INTO tags VALUES (new.id, randomblob(8)); END",
    ):
        db.execute(statement)
