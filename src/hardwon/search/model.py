"""The embedding model itself. Importing this is slow, so it waits until the model's files are found."""

from __future__ import annotations

import importlib
import os
import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hardwon.core.text import shorten
from hardwon.search.model_files import NoModelError

_MOST_TOKENS = 256  # As far as the model was trained to read.
_SAMPLE_BYTES = 1 << 18
_BLOCK = 2048


class Model:
    def __init__(self, tokenizer: str, weights: str) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        try:
            import onnxruntime

            onnxruntime.disable_telemetry_events()
            options = onnxruntime.SessionOptions()
            options.log_severity_level = 4
            options.intra_op_num_threads = min(os.cpu_count() or 1, 4)
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
            self._inputs = {each.name for each in self._session.get_inputs()}
            self._tokenizer = _tokenizer(tokenizer)
            self.key = _fingerprint(weights)
            self.width = len(self._embed("a"))
        except Exception as error:  # Both libraries raise plain exceptions.
            raise NoModelError(
                f"the model at {weights} does not load ({shorten(str(error), 120)})."
            ) from None

    def encode(self, passages: Sequence[str]) -> bytes:
        """A signed byte for each dimension of each passage."""
        vectors = np.stack([self._embed(passage) for passage in passages])
        return bytes(
            np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True))).astype(np.int8).data
        )

    def is_whole(self, data: object) -> bool:
        return isinstance(data, bytes) and len(data) > 0 and len(data) % self.width == 0

    def closeness(self, query: str, encoded: Mapping[str, bytes]) -> dict[str, tuple[float, float]]:
        """The cosine between the query and each text's closest passage, and its first."""
        if not encoded:
            return {}
        wanted = self._embed(query)
        packed = np.frombuffer(b"".join(encoded.values()), np.int8).reshape(-1, self.width)
        cosines = []
        for start in range(0, len(packed), _BLOCK):
            block = packed[start : start + _BLOCK].astype(np.float32)
            lengths = np.sqrt(np.einsum("ij,ij->i", block, block)).clip(min=1)
            cosines.append(np.einsum("ij,j->i", block, wanted) / lengths)
        starts = np.cumsum([0, *(len(data) // self.width for data in encoded.values())])[:-1]
        every = np.concatenate(cosines)
        pairs = zip(np.maximum.reduceat(every, starts).tolist(), every[starts].tolist(), strict=True)
        return dict(zip(encoded, pairs, strict=True))

    def _embed(self, text: str) -> NDArray[np.float32]:
        # One at a time: in a quantised model, a text's vector depends on the rest of its batch.
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        mean = tokens.mean(axis=0)
        unit: NDArray[np.float32] = mean / np.linalg.norm(mean)
        return unit


@lru_cache(maxsize=1)
def load(tokenizer: str, weights: str, stamp: str) -> Model:
    """Cached, for a process that searches again, until the stamp of the files changes."""
    return Model(tokenizer, weights)


def _tokenizer(path: str) -> Any:
    tokenizers: Any = importlib.import_module("tokenizers")  # Version 1 has another interface than 0.x.
    tokenizer = tokenizers.Tokenizer.from_file(path)
    if hasattr(tokenizer, "compile"):
        tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(max_length=_MOST_TOKENS)
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    return tokenizer


def _fingerprint(weights: str) -> str:
    size = os.path.getsize(weights)
    with open(weights, "rb") as file:
        file.seek(size // 2)
        return f"{size:x}-{zlib.crc32(file.read(_SAMPLE_BYTES)):08x}"
