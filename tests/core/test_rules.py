from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pathspec import GitIgnoreSpec

from hardwon.core import globs
from hardwon.core.lesson import Lesson
from hardwon.core.lesson_fields import lesson_from
from hardwon.core.paths import applies, fixed_prefix, folders_above
from hardwon.core.review import Review, standing
from hardwon.store.shelf import format_lesson, parse_lesson


@pytest.mark.parametrize(
    ("typed", "inside", "outside"),
    [
        (["src"], "src/a/b.py", "srcs/a.py"),
        (["./src/"], "src/a.py", "lib/src/a.py"),
        (["*.vue"], "a/b/c.vue", "a.vuex"),
        (["src/*.py"], "src/a.py", "src/a/b.py"),
        (["src/*"], "src/a.py", "src/a/b.py"),
        (["src/**/*.{ts,tsx}"], "src/a.tsx", "src/a.js"),
        (["packages/*/test"], "packages/a/test/b.py", "packages/a/b/test/c.py"),
        (["packages/*/**"], "packages/a/src/b.py", "packages/c.py"),
        (["packages/*/"], "packages/a/src/b.py", "packages/c.py"),
        (["test*/**"], "tests/a.py", "src/test_a.py"),
        (["/*.py"], "a.py", "src/a.py"),
        (["app/[slug]"], "app/[slug]/page.tsx", "app/other/page.tsx"),
        (["src\\pay"], "src/pay/a.py", "src/a.py"),
        (["src", "!*_test.go"], "src/a.go", "src/a_test.go"),
        (["**", "!docs"], "a.py", "docs/a.py"),
        (["*a" * 40 + "b"], "a" * 60 + "b", "a" * 200),
    ],
)
def test_globs_cover_what_people_mean(typed, inside, outside):
    plain = globs.expand(typed)
    assert applies(plain, inside)
    assert not applies(plain, outside)


@given(
    st.lists(st.sampled_from(["a", "b", "*", "**", "a*", "?"]), min_size=1, max_size=4),
    st.lists(st.sampled_from(["a", "b", "ab"]), min_size=1, max_size=4),
)
def test_a_glob_matches_only_below_its_fixed_prefix(parts, names):
    glob, path = "/".join(parts), "/".join(names)
    assert not applies([glob], path) or fixed_prefix(glob) in [path, *folders_above(path)]


@given(
    st.lists(st.sampled_from(["a", "b", "*", "**", "a*", "?"]), min_size=2, max_size=4).filter(
        lambda it: it[-1] != "*"
    ),
    st.lists(st.sampled_from(["a", "b", "ab"]), min_size=1, max_size=5),
)
def test_a_glob_covers_all_that_it_would_in_a_gitignore(parts, names):
    glob, path = "/".join(parts), "/".join(names)
    assert applies(globs.expand([glob]), path) or not GitIgnoreSpec.from_lines([glob]).match_file(path)


words = st.text(min_size=1, max_size=30).filter(lambda text: text.strip("\0\ufeff").strip())


@given(words, words, st.lists(words, max_size=3))
def test_a_lesson_survives_its_file(text, pattern, tags):
    fields = {
        "text": f"A {text}",
        "tags": tags,
        "rationale": text,
        "guard": {"regex": f"a{pattern}", "bad": text},
    }
    lesson = lesson_from(fields, id="1234e567")
    assert parse_lesson(format_lesson(lesson), lesson.id) == lesson


def test_a_version_ignores_line_ends_and_bookkeeping():
    lesson = Lesson("a", "One.\nTwo.")
    assert (
        replace(lesson, id="b", text="One. \r\nTwo.\r\n", tags=("x",), author="x").version == lesson.version
    )
    assert replace(lesson, paths=("src",)).version != lesson.version


@st.composite
def histories(draw):
    reviews = []
    for number in range(draw(st.integers(1, 7))):
        parents = draw(st.sets(st.sampled_from([each.id for each in reviews]), max_size=2)) if reviews else ()
        decision = draw(st.sampled_from(["admit", "admit", "reject", "flag", "expire"]))
        content = Lesson("a", draw(st.sampled_from("xyz")))
        reviews.append(
            Review(str(number), decision, "Test", draw(st.sampled_from("123")), content, None, tuple(parents))
        )
    return reviews


@given(histories(), st.randoms())
def test_status_does_not_depend_on_the_order_of_files_or_on_clocks(reviews, random):
    expected = standing(reviews)
    shuffled = [replace(each, at=str(random.random())) for each in random.sample(reviews, len(reviews))]
    assert (standing(shuffled).outcome, standing(shuffled).conflict) == (expected.outcome, expected.conflict)
    assert expected.status != "admitted" or expected.decided.decision == "admit"
