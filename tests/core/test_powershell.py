import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.core.shell.commands import commands, written_paths
from hardwon.core.shell.powershell import as_posix


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a 1; b && c || d | e 2>&1", ["a 1", "b", "c", "d", "e"]),
        (r'& "C:\Program Files\Git\git.exe" push', ["C:/Program Files/Git/git.exe push"]),
        ("git push `\r\n  --force # ; b\nc <# ; d #> 1", ["git push --force", "c 1"]),
        (r'a "dir\"; b', ["a dir/", "b"]),
        ("a 'it''s; b' \"`\"; c\"", ["a it's; b \"; c"]),
        ("$env:A = 'b'; $out = git push", ["echo b", "git push"]),
        ('a "x $(b 1)"', ["b 1", "a x $()"]),
        (
            "if ($?) { a } else { b }; ls | % { c $_ }",
            ["echo $?", "a", "b", "$() $() else $()", "ls", "c $_", "% $()"],
        ),
        ("@'\ngit push\n'@ | a", ["echo git push", "a"]),
        ("iex 'a; b'", ["iex a; b", "a", "b"]),
        ("a `\r b", ["a b"]),
        (
            "Start-Process git -ArgumentList 'push','-f' -Wait",
            ["Start-Process git -ArgumentList push,-f -Wait", "git push -f"],
        ),
    ],
)
def test_every_command_that_would_run_is_found(line, expected):
    assert [" ".join(command.argv) for command in commands(as_posix(line))] == expected


@pytest.mark.parametrize(
    ("line", "paths"),
    [
        (r"Set-Location -Path db; 'x' > a\b.sql; c 2>$null *>> d", ["db/a/b.sql", "db/d"]),
        (r"Set-Content .\a x; add-content -Value b -Path c; 1 | Out-File -Enc utf8 d", ["a", "c", "d"]),
        ("Remove-Item -Recurse -Force a, b; del c; rm -r d; Remove-Item e -WhatIf", ["a", "b", "c", "d"]),
        ("Copy-Item a b; Move-Item -Destination d -Path c; ren e/f g", ["b", "c", "d", "e/f", "e/g"]),
        ("cp -Destination b -Path a; mv c -Dest d", ["b", "c", "d"]),
        ("New-Item -Path a -Name b -ItemType File; ni c -ItemType Directory", ["a/b"]),
        ("(Get-Content a) -replace 'x', 'y' | Set-Content b", ["b"]),
        (r"[IO.File]::WriteAllText('a\b', 'x')", ["a/b"]),
        (r"cd a; Set-Content C:\b x", ["C:/b"]),
        ("Get-Content a; Write-Host 'Remove-Item b > c'", []),
    ],
)
def test_written_paths_are_what_changes_on_disk(line, paths):
    assert written_paths(as_posix(line)) == paths


def test_a_comment_is_kept_since_it_may_be_a_waiver():
    assert as_posix("git push # hardwon: allow L1 it's mine") == "git push # hardwon: allow L1 it's mine"


PIECES = [*"'\"`$(){}<>|&;#\\\n =,@.*", "a", "<#", "@'\n", "iex ", "cp ", "-Path ", "$a = ", "\r", "\f"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_nothing_that_follows_hides_an_earlier_command(rest):
    assert written_paths(as_posix(f"Remove-Item first\n{rest}"))[0] == "first"
