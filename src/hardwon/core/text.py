"""Bytes to text, digests and token estimates. The hook imports this."""

from __future__ import annotations

import codecs

from hardwon.core.errors import UndecodableError

try:  # hashlib loads OpenSSL, which costs the hook a fifth of its budget.
    from _blake2 import blake2b
except ImportError:
    from hashlib import blake2b

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError) or error.encoding != "utf-8":
        raise error
    return error.object[error.start : error.end].decode("cp1252"), error.end


codecs.register_error("hardwon.windows-1252", _as_windows_1252)


def decode(data: bytes) -> str:
    """With LF line ends and no byte order mark. Nothing is guessed, so the hook and `check` read a file alike.

    It is UTF-8 unless a mark says otherwise, and a byte that is no UTF-8 means what it does in Windows-1252.
    """
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), "utf-8")
    try:
        text = data.decode(encoding, "hardwon.windows-1252")
    except UnicodeError:
        raise not_text() from None
    if "\0" in text:
        raise not_text()
    return unix_lines(text.lstrip("\ufeff"))


def not_text() -> UndecodableError:
    return UndecodableError("It is not text in UTF-8, UTF-16 or Windows-1252.", "Save it as UTF-8.")


def source_text(data: bytes) -> str | None:
    """For guards, which can still judge the ASCII in a file of unknown encoding. None if it is binary."""
    try:
        return decode(data)
    except UndecodableError:
        text = data.decode(errors="replace")
        # Source code may hold a stray NUL. A binary file has many, or is not UTF-8 as well.
        is_binary = "\0" in text and ("\ufffd" in text or text.count("\0") * 10 > len(text))
        return None if is_binary else unix_lines(text).replace("\0", " ")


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
