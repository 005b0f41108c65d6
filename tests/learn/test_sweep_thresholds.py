from hypothesis import given
from hypothesis import strategies as st

from hardwon.cases.sighting import Sighting
from hardwon.learn.sweep.thresholds import alike, alike_groups, by_signature

texts = st.lists(st.frozensets(st.sampled_from("abcdefg")), max_size=14)


@given(texts)
def test_the_shortcut_finds_the_groups_that_comparing_every_pair_finds(texts):
    terms = {f"{number:02}": each for number, each in enumerate(texts)}
    expected, free = {}, set(terms)
    for seed in terms:
        members = sorted(id for id in free if alike(terms[seed], terms[id]))
        if seed in free and len(members) >= 3:
            expected[seed] = members
            free -= set(members)
    assert alike_groups(terms, lambda one, other: True) == expected


@given(st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("xyz"), st.integers(1, 9))), st.randoms())
def test_a_line_counts_once_however_often_and_wherever_it_is_reported(lines, random):
    sightings = [
        Sighting(str(number), f"{number:04}", "sarif", "ruff", "B006", path, line, hash)
        for number, (path, hash, line) in enumerate(lines)
    ]
    again = random.sample(sightings * 2, 2 * len(sightings))
    assert by_signature(again) == by_signature(sightings)
    assert len(by_signature(again).get("ruff:B006", ())) == len({each[:2] for each in lines})


def test_a_failed_test_counts_once_a_commit():
    runs = [
        Sighting(str(n), str(n), "junit", "test", "t", "t.py", 3, "h", commit)
        for n, commit in enumerate("aab")
    ]
    assert len(by_signature(runs)["test:t"]) == 2
