import pytest

from hardwon.search.negation import are_opposed


@pytest.mark.parametrize(
    ("first", "second", "opposed"),
    [
        ("Mock the database in tests.", "Don’t mock the database in tests.", True),
        ("Use tabs, not spaces.", "Use spaces instead of tabs.", True),
        ("Commit with `--no-verify`.", "Never commit with `--no-verify`.", True),
        ("Deploy without a review.", "Do not deploy without a review.", True),
        ("Retry writes. They are not slow.", "Never retry writes. They are not slow.", True),
        ("Use tabs, not spaces.", "Use tabs rather than spaces.", False),
        ("Never log keys, tokens or cards.", "Cards, tokens and keys must **not** be logged.", False),
        ("Never log cards. It leaks them.", "Avoid logging cards, because it leaks them.", False),
    ],
)
def test_opposites_are_told_from_rewordings(first, second, opposed):
    assert are_opposed(first, second) == are_opposed(second, first) == opposed
