import os

from hardwon.store.layout import find_layout
from hardwon.store.ledger.database import open_ledger
from hardwon.store.spool import events


def test_a_long_lived_reader_sees_an_old_spool_grow(repo):
    layout = find_layout(str(repo.root))

    def stops():
        with open_ledger(layout) as ledger:
            return ledger.count(("stop",))

    events.record(layout, "resumed", "stop")
    os.utime(events.spool_folder(layout), (1, 1))
    assert [stops(), stops(), stops()] == [1, 1, 1]
    events.record(layout, "resumed", "stop")
    assert stops() == 2
