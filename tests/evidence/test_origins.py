from hardwon.core.changes import line_hash
from hardwon.evidence.origins import Origins
from hardwon.store.layout import find_layout
from hardwon.store.ledger.database import open_ledger
from hardwon.store.spool import events


def wrote(repo, attempt, *lines, landed=True, at="2020-01-01T10:00:00.000Z"):
    layout = find_layout(str(repo.root))
    events.record(layout, attempt, "write", path="a.py", lines="".join(map(line_hash, lines)), at=at)
    if landed:
        events.record(layout, attempt, "landed", paths=["a.py"], at=at)


def origin(repo, *lines, path="a.py", before=None):
    with open_ledger(find_layout(str(repo.root))) as ledger:
        return Origins(ledger).of(path, lines, before)


def test_the_one_writer_is_found_whatever_the_indentation(repo):
    wrote(repo, "one", "x = 1", "y = 2")
    wrote(repo, "other", "z = 3")
    assert origin(repo, "    x=1", ")").attempt == "one"
    assert "no recorded attempt" in origin(repo, "x = 1", path="b.py").reason
    assert "only some" in origin(repo, "x = 1", "w = 0").reason


def test_two_writers_are_ambiguous_unless_the_time_rules_one_out(repo):
    wrote(repo, "one", "x = 1")
    wrote(repo, "other", "x = 1", at="2020-01-01T12:00:00.000Z")
    assert (origin(repo, "x = 1").attempt, origin(repo, "x = 1").reason) == (
        None,
        "2 attempts wrote such lines",
    )
    assert origin(repo, "x = 1", before="2020-01-01T13:00:00+02:00").attempt == "one"


def test_a_write_that_never_landed_is_no_origin(repo):
    wrote(repo, "one", "x = 1", landed=False)
    wrote(repo, "one", "y = 2", at="2020-01-01T10:00:01.000Z")
    assert "nothing shows that it did" in origin(repo, "x = 1").reason
    assert origin(repo, "y = 2").attempt == "one"


def test_lines_from_a_shell_have_an_origin_unless_another_attempt_was_at_work(repo):
    def at(attempt, minute, kind, **fields):
        events.record(
            find_layout(str(repo.root)), attempt, kind, at=f"2020-01-01T10:0{minute}:00.000Z", **fields
        )

    at("one", 1, "baseline")
    at("one", 3, "found", path="a.py", lines=line_hash("x = 1"))
    assert origin(repo, "x = 1").attempt == "one"
    at("other", 2, "baseline")
    assert "either could have" in origin(repo, "x = 1").reason
