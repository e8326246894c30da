"""Which command runs which measurement."""

import pytest

from firmware_app.cli import arguments, bench, main
from scripts.bench import __main__ as study


def test_the_command_line_knows_where_each_part_is():
    assert list(arguments.BENCH_PARTS) == list(bench.PARTS)
    assert set(arguments.MOVED_BENCH_PARTS.split()) < set(study.PARTS)


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("gaps --questions 24", "`scripts/study gaps`"),
        ("hearing hall --faces clips", "'hall' was removed"),
        ("hearring", "Choose from hearing, visit, answers, spoken"),
    ],
)
def test_a_part_that_is_not_there_is_explained_in_one_line(words, told, capsys):
    with pytest.raises(SystemExit) as stopped:
        main(["bench", *words.split()])
    [line] = capsys.readouterr().err.splitlines()
    assert stopped.value.code == 2 and told in line


def test_the_studies_measure_on_a_venue_that_nothing_was_tuned_on():
    venue = study.parser().parse_args(["gaps"]).venue
    assert venue.name == "theatre" and (venue / "questions.jsonl").is_file()
