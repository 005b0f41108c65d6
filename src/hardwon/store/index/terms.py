"""Text as the terms that the index holds: stems, parts of identifiers, pairs of characters.

The hook imports this. A change to the terms needs a new index format.
"""

from __future__ import annotations

import _sqlite3
from functools import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Iterable

_LONGEST = 64
_KNOWN_MOST = 200_000
_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() or byte == 95 else 32 for byte in range(256))

# Grammar and small talk. Search still finds them, as literal text.
_STOP = """
a about above actually after again ah ahead all almost already also although always am an and another any
anymore anyone anything anyway are aren around as at be because been before being below between both but by
bye can cannot cheers could couldn did didn do does doesn doing don done down during each either else even
ever every everything few for from further go goes going gonna got great had hadn has hasn have haven having
he hello her here hers hey hi him his hmm how however i if in instead into is isn it its itself just let
lets ll many may maybe me might mine more most much must my myself neither never nice no nope nor not
nothing now of off oh ok okay on once one only onto or other others our ours out over own per perhaps please
pls quite rather re really same shall she should shouldn since so some somehow someone something sorry still
such sure than thank thanks that the their theirs them then there these they this those though through thx
to too under unless until up upon us ve very via want wanted wants was wasn we well were weren what whatever
when where whether which while who whom whose why will with within without won would wouldn yeah yep yes yet
you your yours
"""
_STOP_CHARACTERS = "的了是在和与或吗呢吧啊我你他她们这那请把被也都就很"

# Scripts in which spaces do not mark where a word, or its stem, ends.
_UNSPACED = (
    ("han", "\u4e00", "\u9fff"),
    ("hiragana", "\u3041", "\u309f"),
    ("katakana", "\u30a1", "\u30ff"),
    ("hangul", "\uac00", "\ud7af"),
    ("han", "\u3400", "\u4dbf"),
    ("han", "\u3005", "\u3007"),
    ("han", "\U00020000", "\U0003ffff"),
    ("thai", "\u0e00", "\u0eff"),
)

_stop = frozenset(_STOP.split())
_known: dict[bytes, str] = {}


def terms(text: str) -> str:
    """In order, with a space before and after each, so that `" term "` finds one."""
    tokens = _tokens(text)
    if len(_known) > _KNOWN_MOST:
        _known.clear()
    if new := {token: _words(token) for token in set(tokens).difference(_known)}:
        stem = stems(word for found in new.values() for word in found)
        _known.update({token: "".join([stem[word] + " " for word in found]) for token, found in new.items()})
    return " " + "".join([_known.get(token, "") for token in tokens])


def word_groups(text: str, most: int) -> list[list[str]]:
    """The words in each distinct token, unstemmed. An identifier comes whole, then in parts.

    Past `most` tokens, the middle is left out.
    """
    tokens = list(dict.fromkeys(_tokens(text)))
    del tokens[most // 2 : -most // 2]
    return [found for token in tokens if (found := _words(token))]


def stems(words: Iterable[str]) -> dict[str, str]:
    """By SQLite's Porter stemmer, which only an FTS table can reach."""
    same = {word: word for word in words}
    distinct = [word for word in same if "a" <= word[-1] <= "z"]  # It changes no other ending.
    if not distinct:
        return same
    db = _stemmer()
    try:
        db.execute("INSERT INTO given VALUES (?)", (" ".join(distinct),))
        return same | {distinct[at]: stem for at, stem in db.execute("SELECT offset, term FROM stemmed")}
    finally:
        db.rollback()


def is_unspaced(word: str) -> bool:
    return word >= "\u0e00" and _script(word[0]) not in ("spaced", "")


def _stemmer() -> sqlite3.Connection:
    from _thread import get_ident

    return _stemmer_of(get_ident())


@cache
def _stemmer_of(thread: int) -> sqlite3.Connection:
    db = _sqlite3.connect(":memory:", check_same_thread=False)
    db.executescript(
        "CREATE VIRTUAL TABLE given USING fts5(text, tokenize = 'porter ascii', content = '');"
        "CREATE VIRTUAL TABLE stemmed USING fts5vocab(given, instance);"
    )
    return db


def _tokens(text: str) -> list[bytes]:
    return text.encode(errors="replace").translate(_SPACES).split()


def _words(token: bytes) -> list[str]:
    text = token.decode()
    return _spaced_words(text) if text.isascii() else _words_in_any_script(text)


def _spaced_words(token: str) -> list[str]:
    whole = token.casefold()
    if len(token) > _LONGEST:
        return [whole.replace("_", "")[:_LONGEST]] if token.strip("_") else []
    if "_" not in token and (token[1:] == whole[1:] or token.isupper()):
        return [whole] if len(whole) > 1 and whole not in _stop else []
    parts = [part.casefold() for piece in token.split("_") for part in _humps(piece)]
    words = dict.fromkeys([whole.replace("_", ""), *parts])
    return [word for word in words if len(word) > 1 and word not in _stop]


def _humps(name: str) -> list[str]:
    """`parseHTTPReply` is parse, HTTP and Reply. `URLs` is one word."""
    if name.islower() or name.isupper():
        return [name]
    starts = [
        at
        for at in range(1, len(name))
        if name[at].isupper()
        and (not name[at - 1].isupper() or (name[at + 1 : at + 2].islower() and name[at + 1 :] != "s"))
    ]
    return [name[start:end] for start, end in zip([0, *starts], [*starts, len(name)], strict=True)]


def _words_in_any_script(token: str) -> list[str]:
    from itertools import groupby
    from unicodedata import normalize

    bare = "".join([each for each in normalize("NFKD", token) if not "\u0300" <= each <= "\u036f"])
    words: list[str] = []
    for script, characters in groupby(normalize("NFC", bare), _script):
        run = "".join(characters)
        if script == "spaced":
            words += _spaced_words(run)
        elif script and (script != "hiragana" or len(run) > 2):  # Short runs of hiragana are grammar.
            words += [run[at : at + 2] for at in range(max(1, len(run) - 1))]
    return words


@cache
def _script(character: str) -> str:
    """Empty for what stands between words."""
    from unicodedata import category

    is_mark = category(character) in ("Mn", "Mc") and not "\ufe00" <= character <= "\ufe0f"
    if not (character.isalnum() or character == "_" or is_mark) or character in _STOP_CHARACTERS:
        return ""
    return next((name for name, first, last in _UNSPACED if first <= character <= last), "spaced")
