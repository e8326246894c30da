import pytest

from firmware_app.admin.doctor.findings import Grade
from firmware_app.settings.loading import settings_from


@pytest.fixture
def chosen(tmp_path):
    return lambda **tables: settings_from(tables, tmp_path)


@pytest.fixture
def root(tmp_path):
    """A board's /sys and /proc, with only the files that are given."""

    def root(files=None):
        for name, content in (files or {}).items():
            (path := tmp_path / "root" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else f"{content}\n".encode())
        return tmp_path / "root"

    return root


@pytest.fixture
def expect():
    def expect(findings, check, grade, words):
        """That check found one thing of that grade, with these words, and nothing worse."""
        order = list(Grade)
        ours = [each for each in findings if each.check == check]
        assert max((each.grade for each in ours), key=order.index) == grade, ours
        [found] = [f for f in ours if f.grade == grade and words in f"{f.text} {f.cure}"]
        assert found.cure or order.index(Grade(grade)) < order.index(Grade.WARNING)
        return found

    return expect
