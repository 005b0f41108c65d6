"""Cases and histories for the tests of the home, case, inbox and evidence pages."""

import html
import re

from tests.support import TIMEOUT_GUARD

BAD, GOOD = "requests.get(url)\n", "requests.get(url, timeout=5)\n"


def drafted(repo, *options, title="A request hung the worker", ready=True):
    """A case and its proposed lesson."""
    case = repo.json("case", "open", title, "--path", "src", "--signature", "ruff:S113", *options)["id"]
    repo.run("case", "cause", case, "It had no timeout.", *["--confirm"] * ready)
    repo.run("case", "remedy", case, "Pass timeout=.", "--verify")
    return case, repo.json("case", "draft", case, *TIMEOUT_GUARD, "--mode", "block")["id"]


def come_back(repo, *options, **how):
    """A resolved case with an admitted lesson, whose defect was then committed again and sighted."""
    case, lesson = drafted(repo, *options, **how)
    repo.run("review", "admit", lesson)
    repo.commit()
    repo.run("case", "resolve", case)
    repo.write("src/again.py", BAD)
    repo.commit()
    sighted = repo.json("case", "sighting", "add", case, "--path", "src/again.py", "--line", 1)
    return case, lesson, sighted["id"]


def status_of(repo, lesson):
    return repo.json("show", lesson)["status"]


def links(response, holding):
    """The text and address of each link whose address holds that."""
    found = re.findall(r'<a [^>]*?href="([^"]*)"[^>]*>([^<]*)', response.text)
    return [(text.strip(), html.unescape(address)) for address, text in found if holding in address]
