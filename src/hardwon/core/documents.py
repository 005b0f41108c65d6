"""The text of files that people write: instruction files, pages, and what they import.

chardet names the encoding. It is slow to load, so the hook, guards and hardwon's own records use `core.text` instead.
"""

from __future__ import annotations

import codecs

from hardwon.core.errors import UndecodableError
from hardwon.core.text import not_text, unix_lines

# None of these drops a byte order mark, so a file that is written back keeps it.
_READ = ("utf-8", "cp1252", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
_MARKED = ("utf-8-sig", "utf-16", "utf-32")
# Known only so that they are refused, and not misread as Windows-1252.
_REFUSED = ("gb18030", "big5", "cp932", "euc-jp", "cp949", "cp1251", "cp1253", "cp1255", "cp1256")


def decode_document(data: bytes) -> str:
    """With LF line ends and no byte order mark."""
    import chardet

    found = chardet.detect(data, include_encodings=_READ + _MARKED + _REFUSED, max_bytes=len(data) + 1)
    # A few accents are too little to tell code pages apart.
    name = found["encoding"] if found["confidence"] >= chardet.MINIMUM_THRESHOLD else "cp1252"
    encoding = codecs.lookup(name or "utf-8").name  # chardet has no name for text with control characters.
    # Plain ASCII gets any name that it quotes, as in `<meta charset="gbk">`, and reads the same in all.
    if encoding not in _READ + _MARKED and not data.isascii():
        raise not_text()
    try:
        text = data.decode(encoding)
    except UnicodeError:
        raise not_text() from None
    if "\0" in text:
        raise not_text()
    return unix_lines(text.lstrip("\ufeff"))


def encoding_of(data: bytes) -> str:
    """The codec in which to change the document. It reads a byte order mark as a character."""
    text = decode_document(data)
    for encoding in _READ:
        if unix_lines(data.decode(encoding, "replace").lstrip("\ufeff")) == text:
            return encoding
    raise UndecodableError("Its encoding cannot be written back.", "Save it as UTF-8.")
