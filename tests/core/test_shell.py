import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.core.shell.commands import commands, named_paths, written_paths


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a 1 | b && c || d; e &\nf \\\n 2", ["a 1", "b", "c", "d", "e", "f 2"]),
        ("A=1 sudo -u me env B=2 timeout -s KILL 5 nohup time git push", ["git push"]),
        ("ls | xargs -n 1 -I {} rm {}", ["ls", "rm {}"]),
        ("env; command -v rm; A=(1 2)", ["env", "command -v rm"]),
        ("/bin/bash -euo pipefail -lc 'a; b'", ["/bin/bash -euo pipefail -lc a; b", "a", "b"]),
        ("bash run.sh -c x", ["bash run.sh -c x"]),
        ("(a; { b; }) && ! c", ["a", "b", "c"]),
        ("if a; then b; else c; fi; for x in 1 2; do d; done", ["a", "b", "c", "d"]),
        ("case $x in a|b) c;; (d) e;; esac; f", ["c", "e", "f"]),
        ("f() { a; }; function g { b; }", ["a", "b"]),
        ('a "x $(b ")") `c`" <(d)', ["b )", "c", "d", "a x $() $() $()"]),
        ("X=$(a) b ${y:-$(c)}", ["a", "c", "b ${y:-$()}"]),
        ("echo 'a; $(b)' \"c && d\" e#f \\; # ; g", ["echo a; $(b) c && d e#f ;"]),
        ("cat <<'E' | a\nrm x\nE\nb <<< 'rm y'", ["cat", "a", "b"]),
        ('git commit -m "$(cat <<E\nit\'s (\nE\n)" && a', ["cat", "git commit -m $()", "a"]),
        ("echo $((1 << 2))\na $'b\\'c'", ["echo $()", "a b'c"]),
        ("a 'never closed", ["a never closed"]),
    ],
)
def test_every_command_that_would_run_is_found(line, expected):
    assert [" ".join(command.argv) for command in commands(line)] == expected


def test_redirects_are_not_arguments():
    (command,) = commands("sort <in >out 2>>'a log' &>all 2>&1 >&- -u")
    assert (command.argv, command.reads, command.writes) == (["sort", "-u"], ["in"], ["out", "a log", "all"])


@pytest.mark.parametrize(
    ("line", "paths"),
    [
        ("cd a && cat ./b.py ../c.py /d", ["a", "a/b.py", "c.py", "/d"]),
        ("(cd a; cat b); cat c", ["a", "a/b", "c"]),
        ("cd a; sh -c 'cd b; cat c'; cat d", ["a", "a/b", "a/b/c", "a/d"]),
        ("./run --file=a -v t.py::test b.py:12 <c 2>/dev/null", ["run", "a", "t.py", "b.py", "c"]),
        ("cat $X/a *.py https://example.org/a; cd $Y; cat b", []),
        ("cat " + " ".join(f"f{n}" for n in range(99)), [f"f{n}" for n in range(50)]),
    ],
)
def test_named_paths_follow_the_working_folder(line, paths):
    assert named_paths(line) == paths


@pytest.mark.parametrize(
    ("line", "paths"),
    [
        ("cd a && echo x | tee -a b > c 2>/dev/null", ["a/b", "a/c"]),
        ("rm -rf a/* -- -b; touch -r c d; truncate -s 0 e", ["a/*", "-b", "d", "e"]),
        ("mv a b; cp c d; cp e/f g/; cp -t h i; cp j k l", ["a", "b", "d", "g/f", "h/i", "l/j", "l/k"]),
        ("sed -i s/x/y/ a; sed -Ei.bak -e s/x/y/ b; sed -i '' s/x/y/ c; sed -n p d", ["a", "b", "c"]),
        ("git -C a rm -r b; git mv c d; git rm --cached e; git add f", ["a/b", "c", "d"]),
        ("{ a; } > b", ["b"]),
        ("git -C a diff > b; env -C c touch d > e", ["b", "c/d", "e"]),
        ("pushd a; touch b; popd; cd c; cd -; touch $PWD/d", ["a/b", "d"]),
        ("perl -pi -e s/x/y/ a; perl -0777 -i.bak -lpe 1 b; ruby -i -pe 1 c", ["a", "b", "c"]),
        ("perl -Mstrict -Ilib -ne print a; ruby -Ilib b; perl fix.pl -i c", []),
        ("gawk -i inplace -v n=1 '{print}' a; awk '{print}' b; sd x y c; sd x y < d", ["a", "c"]),
        ("ed -s a <<< $'1d\\nw'; ed b <<< ,p; vim -es -c %s/x/y/ -c wq c; ex +d +x d", ["a", "c", "d"]),
        ("yq -i .a.b=1 a.yml; yq .a b.yml; gofmt -w c.go .; gofmt -l d.go", ["a.yml", "c.go"]),
        ("sort a | sponge b; sort -o c d; patch e fix.diff; curl -o f u", ["b", "c", "e", "f"]),
        ("find a -name '*.py' -exec sed -i s/x/y/ {} +; find b -exec cat {} +", ["a/**/*.py"]),
        ("find a -delete; find . -name '*.pyc' -delete; find . -empty -delete", ["a", "**/*.pyc"]),
        ("echo a b | xargs rm; uv run --directory c rm d; rm --help e", ["a", "b", "c/d"]),
        ("[[ a > b && c > d ]] && (( 1 > 2 )) && echo '> e'", []),
    ],
)
def test_written_paths_are_what_changes_on_disk(line, paths):
    assert written_paths(line) == paths


@pytest.mark.parametrize(
    "opening",
    ["$(", "( ", '"$(', "eval ", "`", 'sh -c "$(', "${", "a=(", "uv run ", "cat <<E\n$(", "pwsh -c ("],
)
def test_deep_nesting_still_gives_an_answer(opening):
    assert commands("first; " + opening * 1500)[0].argv == ["first"]


@given(st.lists(st.text()))
def test_quoted_words_come_back_as_they_were(words):
    assert [command.argv for command in commands(shlex.join(["run", *words]))] == [["run", *words]]


PIECES = [*"'\"`$(){}<>|&;#\\\n =", "a", "cd ", "sh -c ", "case a in ", "[[ ", "mv ", "git ", "sudo "]
PIECES += [
    "<<E",
    "E",
    "printf ",
    "%s",
    "find ",
    "-exec ",
    "-delete ",
    "-C ",
    "uv run ",
    "pwsh -c ",
    "perl -i ",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_nothing_that_follows_hides_an_earlier_command(rest):
    line = f"rm first\n{rest}"
    assert named_paths(line)[0] == written_paths(line)[0] == "first"


def test_the_home_folder_is_followed(monkeypatch):
    monkeypatch.setenv("HOME", "/home/me")
    assert written_paths('cd ~/a && touch b "$HOME/c" ~other/d') == ["/home/me/a/b", "/home/me/c"]
