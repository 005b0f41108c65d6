"""Whatever was decided and whichever versions come into force, a repository's files agree with the package."""

import random

import pytest

from hardwon.core.lesson import Lesson
from hardwon.core.review import Review, heads, standing
from hardwon.server.packages.cutting import item_from
from hardwon.server.packages.shipped import _admission_of, _longest_run
from hardwon.team.decisions import _withdrawal


@pytest.mark.parametrize("seed", range(40))
def test_pulls_in_any_order_of_versions_leave_the_item_of_the_last(seed):
    chance, history, items = random.Random(seed), [], [None]
    for number in range(8):
        is_admitted = standing(history).status == "admitted"
        decision = chance.choice(
            ["admit", "expire", "flag", "off", "on"] if is_admitted else ["admit", "reject"]
        )
        content = Lesson("a", f"Text {number}.")
        history.append(
            Review(f"r{number}", decision, "member", f"{number}", content, "Why.", (*heads(history),))
        )
        items.append(item_from(history))
    names, pulled = {review.id for review in history}, {}
    for item in chance.choices(items, k=12):
        carried = _longest_run(history, names, _admission_of(item))
        pulled |= {review.id: review for review in history if review.id in carried}
        if withdrawal := _withdrawal([*pulled.values()], [*(names - carried)]):
            pulled[withdrawal.id] = withdrawal
        assert item_from([*pulled.values()]) == item
        assert _withdrawal([*pulled.values()], [*(names - carried)]) is None
