"""Bytes to text, digests and token estimates. The hook imports this."""

from __future__ import annotations

import codecs
import re

from hardwon.core.errors import UndecodableError

try:  # hashlib loads OpenSSL, which costs the hook a fifth of its budget.
    from _blake2 import blake2b
except ImportError:
    from hashlib import blake2b

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def decode(data: bytes) -> str:
    """The text of a file as people save it, with LF line ends and no byte order mark."""
    try:
        text = _decode(data)
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        raise UndecodableError("It is not text in UTF-8, UTF-16 or Windows-1252.", "Save it as UTF-8.")
    return unix_lines(text.lstrip("\ufeff"))


def source_text(data: bytes) -> str | None:
    """For guards, which can still judge the ASCII in a file of unknown encoding. None if it is binary."""
    try:
        return decode(data)
    except UndecodableError:
        text = data.decode(errors="replace")
        # Source code may hold a stray NUL. A binary file has many, or is not UTF-8 as well.
        is_binary = "\0" in text and ("\ufffd" in text or text.count("\0") * 10 > len(text))
        return None if is_binary else unix_lines(text).replace("\0", " ")


def _decode(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data[len(mark) :].decode(encoding)
    head = data[:4096]
    if b"\0" in head:
        even, odd = head[::2].count(0), head[1::2].count(0)
        if min(even, odd) * 10 > max(even, odd):
            return None
        text = data.decode("utf-16-be" if even > odd else "utf-16-le")
        # A stray NUL beside one line end of a UTF-8 file makes just that one a line end of UTF-16.
        is_utf8 = text.count("\n") < data.count(b"\n") and "\ufffd" not in data.decode(errors="replace")
        return text if ("\n" in text or text.isascii()) and not is_utf8 else None
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252") if _looks_western(data) else None


def _looks_western(data: bytes) -> bool:
    # Almost any bytes decode as Windows-1252. Real Western text has its accents one or two at a time.
    damaged_utf8 = not data.decode(errors="ignore").isascii()
    return not damaged_utf8 and not re.search(rb"[\x80-\xff]{3}|[\x00-\x08\x0e-\x1a]|\xff\xfe|\xfe\xff", data)


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def well_formed(text: str) -> str:
    """Without lone surrogates, which JSON and argv let in and which SQLite, RE2 and ast-grep refuse."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def digest(text: str, length: int = 12) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=length // 2).hexdigest()


def tokens(text: str) -> int:
    """An estimate: four bytes of UTF-8 a token. Clients do not publish their tokenizers."""
    return -(-len(text.encode(errors="replace")) // 4)


def shorten(text: str, width: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
