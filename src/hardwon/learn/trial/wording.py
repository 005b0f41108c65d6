"""A trial in sentences, for the terminal and the pages alike."""

from __future__ import annotations

from hardwon.core.text import counted
from hardwon.learn.trial.records import MOST_COUNTED, Place, Trial

_ON_A_CARD = 2


def of_tree(trial: Trial) -> str | None:
    count = trial.hit_count
    if count is None:
        return None
    if trial.type == "path":
        return f"It covers {counted(count, 'file')} in the tree."
    if trial.type in ("run", "change"):
        return f"It is due after a change to any of {counted(count, 'file')} in the tree."
    where = "the tree's scripts and documents" if trial.type == "command" else "the tree"
    if not count:
        return f"It fires nowhere else in {'what was searched of ' if trial.unread else ''}{where}."
    places = f"{'at least ' if count >= MOST_COUNTED else ''}{counted(count, 'place')}"
    if trial.type == "command":
        return f"It would fire on {places} in {where}, were the agent to type those lines itself."
    return f"It fires in {places} in {where}."


def of_commits(trial: Trial) -> str | None:
    past = trial.commits
    if past is None or not past.read:
        return None
    newest = f"Of the newest {counted(past.read, 'commit')},"
    if trial.type == "path":
        return f"{newest} {past.fired:,} touched such a file, by hand or through a tool."
    return f"{newest} it applies to {past.applied:,} and would have fired on {past.fired:,}."


def of_transcripts(trial: Trial) -> str | None:
    past = trial.transcripts
    if past is None or not past.read:
        return None
    newest = f"Of the newest {counted(past.read, 'transcript')},"
    return f"{newest} it applies to {past.applied:,} and would have fired in {past.fired:,}."


def of_near_misses(trial: Trial) -> str | None:
    return "Near misses, where it stays silent:" if trial.near_misses else None


def beside_siblings(trial: Trial) -> list[tuple[str, list[Place]]]:
    """For a card, each sentence with its examples. Siblings and a replay say the rest of a guard on code."""
    parts = [
        ("The nearest miss, where it stays silent:" if trial.near_misses else None, trial.near_misses[:1])
    ]
    if trial.type not in ("regex", "ast"):
        parts.insert(0, (of_tree(trial), trial.hits))
        parts.append((of_commits(trial), trial.commits.hits if trial.commits else []))
    parts.append((of_transcripts(trial), trial.transcripts.hits if trial.transcripts else []))
    return [(sentence, places[:_ON_A_CARD]) for sentence, places in parts if sentence]


def in_short(trial: Trial) -> list[tuple[str, list[Place]]]:
    """All of it in a few lines, for a card that is one of many."""
    parts = [
        (of_tree(trial), trial.hits),
        (of_near_misses(trial), trial.near_misses),
        (of_commits(trial), []),
        (of_transcripts(trial), []),
    ]
    return [(sentence, places[:_ON_A_CARD]) for sentence, places in parts if sentence]


def where(place: Place) -> str:
    file = f"{place.path}:{place.line}" if place.line else place.path
    past = place.commit or place.attempt
    return " ".join(filter(None, (past and past[:8], place.at and place.at[:10], file)))
