"""The code and the fixed lines agree: no key is missing, no value is missing, no line is spare."""

import ast
import string
import tomllib
from datetime import datetime
from pathlib import Path

import pytest

import firmware_app
from firmware_app.contracts.talk import LINE_KINDS
from firmware_app.language import language
from firmware_app.language.lines import Lines

PACKAGE = Path(firmware_app.__file__).parent
FILES = {file.stem: file for file in (PACKAGE / "language/en/lines").glob("*.toml")}
SOURCES = {file: ast.parse(file.read_text("utf-8")) for file in PACKAGE.rglob("*.py")}
BOOK = PACKAGE / "language/phrasebook.py"  # it alone names the other languages' files


def leaves(key, entry):
    if not isinstance(entry, dict):
        return [key]
    return [leaf for name, each in entry.items() for leaf in leaves(f"{key}.{name}", each)]


KEYS = [
    key for name in FILES for key in leaves(name, tomllib.loads(FILES[name].read_text("utf-8")))
]


# Another test checks that the other languages agree with each other.
PHRASES = {
    key
    for file in PACKAGE.glob("language/*/lines/phrases.toml")
    for key in leaves("", tomllib.loads(file.read_text("utf-8")))
}


def keys_in(node):
    """The keys that an expression spells out. Of an f-string, that is the table it looks in."""
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.JoinedStr([ast.Constant(str(text)), *_]):
            return [text.removesuffix(".")]
        case ast.IfExp(_, first, second):
            return keys_in(first) + keys_in(second)
    return []


def under(key):
    return [each for each in KEYS if f"{each}.".startswith(f"{key}.")]


def values_needed(key):
    parts = (part for line in language.lines(key) for part in string.Formatter().parse(line))
    return {name.partition(".")[0] for _, name, _, _ in parts if name}


def calls(tree):
    """Each key asked for, and the names of the values given, or None if it is not filled in."""
    assigned = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            assigned.setdefault(node.targets[0].id, []).extend(filter(under, keys_in(node.value)))
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(_, "line" | "lines" as method), [first], values):
                given = None if method == "lines" else {each.arg for each in values}
                keys = assigned.get(first.id, []) if isinstance(first, ast.Name) else keys_in(first)
                yield from ((key, given) for key in keys)


def test_every_line_that_is_asked_for_exists_and_is_given_its_values():
    asked = [(file.name, *call) for file, tree in SOURCES.items() for call in calls(tree)]
    asked = [
        (file, key, given)
        for file, key, given in asked
        if file != BOOK.name and not any(f"{each}.".startswith(f".{key}.") for each in PHRASES)
    ]
    assert len(asked) > 100
    assert [(file, key) for file, key, _ in asked if not under(key)] == []
    short = (each for each in asked if each[2] is not None and values_needed(each[1]) - each[2])
    assert list(short) == []


def test_every_written_line_that_is_asked_for_is_of_a_known_kind():
    asked = {
        key
        for node in (node for tree in SOURCES.values() for node in ast.walk(tree))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("next", "unheard")
        for argument in node.args[:1]
        for key in keys_in(argument)
    }
    assert "dont_know" in asked
    assert asked <= set(LINE_KINDS)


def test_every_line_is_used_and_every_key_kept_in_a_table_exists():
    nodes = (node for file, tree in SOURCES.items() if file != BOOK for node in ast.walk(tree))
    named = {key for node in nodes for key in keys_in(node) if "." in key.strip(".")}
    meanings = {f"talk{each}" for each in PHRASES if each.startswith(".set_phrases.")}
    assert set(KEYS) - {each for key in named for each in under(key)} == meanings
    # These files share their names with sections of the settings, whose keys look alike.
    own = FILES.keys() - {"answers", "console", "host", "models", "screen", "social", "talk"}
    alike = (key.removesuffix(".") for key in named if key.partition(".")[0] in own)
    assert [key for key in alike if not (under(key) or key.endswith(".json"))] == []


@pytest.mark.parametrize(
    ("template", "value", "wanted"),
    [
        ("{it} {it:day|days}", 1, "1 day"),
        ("{it} {it:day|days}", 2, "2 days"),
        ("{it:twice loud}", "ha", "HAHA"),
        ("{it:%H:%M}", datetime(2027, 1, 1, 9, 5), "09:05"),
        ("{it}", "{not a template}", "{not a template}"),
    ],
)
def test_a_template_puts_a_value_in_the_forms_of_its_language(tmp_path, template, value, wanted):
    (tmp_path / "some.toml").write_text(f'line = "{template}"')
    forms = {"twice": lambda text: 2 * text, "loud": str.upper}
    lines = Lines(tmp_path, forms, is_singular=lambda count: count == 1)
    assert lines.line("some.line", it=value) == wanted
