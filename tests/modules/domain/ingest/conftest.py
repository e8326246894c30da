from datetime import date

import pytest

from firmware_app.contracts.errors import UsherError
from firmware_app.modules.domain.ingest.read import read_document

TODAY = date(2027, 3, 1)  # a Monday


class Reader:
    def __init__(self, folder):
        self.folder = folder

    def reading(self, content, name="notes.md", order=None):
        """`content` is text, bytes, or the path of a file already written."""
        path = self.folder / name
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        else:
            path = content
        return read_document(path, TODAY, order)

    def passages(self, *args, **options):
        return self.reading(*args, **options).passages

    def left_out(self, *args, **options):
        return [(each.at, each.what, each.why) for each in self.reading(*args, **options).left_out]

    def texts(self, *args, **options):
        return [passage.text for passage in self.passages(*args, **options)]

    def refusal(self, *args, **options):
        with pytest.raises(UsherError) as caught:
            self.passages(*args, **options)
        return str(caught.value)


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    return Reader(tmp_path_factory.mktemp("documents"))
