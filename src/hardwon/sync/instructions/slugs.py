"""The part of a section's id that comes from its heading."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict

from hardwon.core.text import digest

_LONGEST = 80


def unique_slugs(headings: list[str]) -> list[str]:
    """Only headings that are the same are told apart by their order."""
    spellings = [_spelling(heading) for heading in headings]
    rivals = defaultdict(set)
    for spelling in set(spellings):
        rivals[_slug(spelling)].add(spelling)
    names = {}
    for slug, group in rivals.items():
        for spelling in group:
            clear = slug and (len(group) == 1 or spelling == slug)
            names[spelling] = slug if clear else f"{slug or 'section'}-{digest(spelling, 6)}"

    taken = set(names.values())  # So that a second "Step" leaves `step-2` to "Step 2".
    seen: Counter[str] = Counter()
    slugs = []
    for spelling in spellings:
        name = slug = names[spelling]
        seen[name] += 1
        if seen[name] > 1:
            while (slug := f"{name}-{seen[name]}") in taken:
                seen[name] += 1
            taken.add(slug)
        slugs.append(slug)
    return slugs


def _spelling(heading: str) -> str:
    # Editors add and drop the emoji variation selector unseen.
    folded = unicodedata.normalize("NFC", heading).lower().replace("\ufe0f", "")
    return re.sub(r"[\s-]+", "-", folded).strip("-")


def _slug(spelling: str) -> str:
    letters = (
        char if char.isalnum() or unicodedata.category(char) in ("Mn", "Mc") else " "
        for char in spelling
        if char not in "'’"
    )
    return "-".join("".join(letters).split())[:_LONGEST].rstrip("-")
