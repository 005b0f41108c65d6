"""Our scanner finds the same commands, with the same words, as a full bash grammar."""

import random

from tests.core.bash_grammar import by_grammar, by_scanner

WORDS = [
    "a",
    "-f",
    "x/y.py",
    "--k=v",
    "'b; c'",
    '"d && e"',
    "f\\ g",
    "$V",
    '"${V:-h i}"',
    "j'k'\"l\"",
    "m#n",
    "done",
]
IN_A_WORD = ["$({})", '"x $({}) y"', "<({})", '"${{V:-$({})}}"']
AROUND = [
    "{} && {}",
    "{} || {}",
    "{} | {}",
    "{}; {}",
    "{} # no; command\n{}",
    "( {} ) && {{ {}; }}",
    "if {}; then {}; fi",
    "while {}; do {}; done",
    "for x in 1 2; do {}; {}; done",
    "case $x in a|b) {};; *) {};; esac",
    "f() {{ {}; }}; {}",
    "V=$({}) W=(1 $({})); ls",
    "[[ a < b && -f c ]] && {}; {}",
]
HEREDOCS = ["cat <<E\ntext $({}) it's\nE\n{}", "cat <<'E'\n$({})\nE\n{}", "cat <<-E\n\ttext\n\tE\n{}; {}"]


def simple(chance, depth):
    words = chance.choices(WORDS, k=chance.randrange(4))
    if depth and chance.random() < 0.4:
        words.append(chance.choice(IN_A_WORD).format(simple(chance, depth - 1)))
    start = chance.choice(["", "", "A=1 "]) + chance.choice(["git", "./run", "ls"])
    return " ".join([start, *words]) + chance.choice(["", "", " > out", " 2>&1", " < in"])


def script(chance, depth):
    if not depth or chance.random() < 0.2:
        return simple(chance, 2)
    return chance.choice(AROUND).format(script(chance, depth - 1), script(chance, depth - 1))


def test_random_scripts_are_read_as_the_grammar_reads_them():
    chance = random.Random(13)
    lines = [script(chance, 3) for _ in range(300)]
    lines += [chance.choice(HEREDOCS).format(simple(chance, 1), script(chance, 1)) for _ in range(100)]
    readable = {line: found for line in lines if (found := by_grammar(line)) is not None}
    assert len(readable) > 0.9 * len(set(lines))
    for line, expected in readable.items():
        assert by_scanner(line) == expected, line
