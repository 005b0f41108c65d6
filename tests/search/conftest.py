import pytest

from hardwon.core.entry import Entry
from hardwon.core.lesson import Lesson
from hardwon.core.text import digest
from hardwon.store.index.builder import IndexBuilder
from hardwon.store.layout import find_layout
from hardwon.store.workspace import Workspace
from hardwon.sync.run import open_workspace


@pytest.fixture
def holding(repo):
    """A workspace of lessons by id: each a text, or a lesson's fields and `status`."""

    def build(**lessons):
        builder = IndexBuilder(None, None)
        for id, given in lessons.items():
            values = {"text": given} if isinstance(given, str) else dict(given)
            status = values.pop("status", "admitted")
            builder.put(id, Entry(Lesson(id, **values), status), twin=digest(values["text"]), location=id)
        return Workspace(find_layout(str(repo.root)), builder.finish(), str(repo.root))

    return build


@pytest.fixture
def synced(repo):
    """The workspace after these files are written."""

    def build(files):
        for path, content in files.items():
            repo.write(path, content)
        return open_workspace(str(repo.root))

    return build
