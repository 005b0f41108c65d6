"""A skill's slug: lower-case words joined by hyphens, as the Agent Skills format wants them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Container

LONGEST = 64


def ascii_slug(name: str) -> str:
    """Empty for a name without a Latin letter or a digit."""
    letters = unicodedata.normalize("NFKD", name[:1000].casefold())
    plain = "".join(each for each in letters if not unicodedata.combining(each) and each not in "'’")
    return "-".join(re.findall("[a-z0-9]+", plain))[:LONGEST].rstrip("-")


def free_slug(slug: str, taken: Container[str]) -> str:
    numbered = (f"{slug[: LONGEST - 8].rstrip('-')}-{number}" for number in range(2, 10**7))
    return slug if slug not in taken else next(each for each in numbered if each not in taken)
