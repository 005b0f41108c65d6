import os

from hardwon.store import spool
from hardwon.store.layout import find_layout
from hardwon.store.ledger import open_ledger


def test_a_long_lived_reader_sees_an_old_spool_grow(repo):
    layout = find_layout(str(repo.root))

    def stops():
        with open_ledger(layout) as ledger:
            return ledger.count(("stop",))

    spool.record(layout, "resumed", "stop")
    os.utime(spool.spool_folder(layout), (1, 1))
    assert [stops(), stops(), stops()] == [1, 1, 1]
    spool.record(layout, "resumed", "stop")
    assert stops() == 2
