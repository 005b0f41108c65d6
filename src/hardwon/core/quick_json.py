"""`json.loads` and `json.dumps` for the modules that the hook imports.

Importing `json` compiles six patterns that its C half never uses, which is a twentieth of a hook's whole call.
This calls the C half directly. Whatever fails there is handed to `json`, so results and errors are its own.
"""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Defaults:
    """What the scanner reads from a `JSONDecoder`."""

    strict = True
    object_hook = None
    object_pairs_hook = None
    parse_int = int
    parse_float = float
    parse_constant = float


_scan = _json.make_scanner(_Defaults)  # type: ignore[arg-type]


def loads(data: str | bytes) -> Any:
    try:
        text = data if isinstance(data, str) else data.decode()
        text = text.strip(" \t\r\n")
        value, end = _scan(text, 0)
        if end == len(text):
            return value
    except Exception:
        pass
    import json

    return json.loads(data)


def dumps(value: object, *, compact: bool = False, sort_keys: bool = False) -> str:
    """In ASCII. `compact` leaves out the spaces after commas and colons."""
    comma, colon = (",", ":") if compact else (", ", ": ")
    try:
        encode = _json.make_encoder(
            markers={},
            default=_refuse,
            encoder=_json.encode_basestring_ascii,
            indent=None,
            key_separator=colon,
            item_separator=comma,
            sort_keys=sort_keys,
            skipkeys=False,
            allow_nan=True,
        )
        return "".join(encode(value, 0))
    except Exception:
        pass
    import json

    return json.dumps(value, separators=(comma, colon), sort_keys=sort_keys)


def _refuse(value: object) -> object:
    raise TypeError(type(value))
