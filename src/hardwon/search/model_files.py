"""Where the embedding model is: in a folder that the user names, or in the hub's cache."""

from __future__ import annotations

import importlib.util
import os
import time
from contextlib import suppress

from hardwon.core.errors import HardwonError
from hardwon.store.layout import user_folder
from hardwon.system import files

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # So that every machine ranks with the same weights.
TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_LIBRARIES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")  # Of the `embeddings` extra.
NOT_INSTALLED = (
    "search by meaning is not installed. "
    "To add it, run `pipx install --force '.[embeddings]'` in hardwon's folder."
)
_ANSWER_SECONDS = 6
_DOWNLOAD_SECONDS = 180
_RETRY_SECONDS = 3600


class NoModelError(Exception):
    """Says why, as the end of a sentence."""


def embeddings_are_on() -> bool:
    return not _is_switched_off() and _is_installed()


def _is_switched_off() -> bool:
    return os.environ.get("HARDWON_EMBEDDINGS", "").strip().lower() in ("off", "0", "false", "no")


def _is_installed() -> bool:
    return all(map(importlib.util.find_spec, _LIBRARIES))


def model_files(*, retry: bool = False) -> tuple[str, str]:
    """The paths of the tokenizer and the weights. With `retry`, a recent failure to download is ignored."""
    if _is_switched_off():
        raise NoModelError("HARDWON_EMBEDDINGS is off.")
    if not _is_installed():
        raise NoModelError(NOT_INSTALLED)
    from hardwon.store.config import read_user_config  # A search by words needs no TOML.

    try:
        named = os.environ.get("HARDWON_MODEL_DIR") or read_user_config()["embeddings.folder"]
    except HardwonError as error:
        raise NoModelError(error.problem) from None
    if not named:
        return _from_hub(retry)
    if found := _files_in(os.path.expanduser(named)):
        return found
    raise NoModelError(f"{named} does not hold {TOKENIZER} and {_WEIGHTS[0]}.")


def _files_in(folder: str) -> tuple[str, str] | None:
    tokenizer = os.path.join(folder, TOKENIZER)
    weights = next(filter(os.path.isfile, (os.path.join(folder, name) for name in _WEIGHTS)), None)
    return (tokenizer, weights) if weights and os.path.isfile(tokenizer) else None


def _from_hub(retry: bool) -> tuple[str, str]:
    """The outcome is remembered: importing the hub's client costs more than a search."""
    memo = os.path.join(user_folder(), "model.json")
    known = files.read_state(memo)
    folder = known.get("folder")  # The hub's cache names it after the revision.
    if isinstance(folder, str) and os.path.basename(folder) == REVISION and (found := _files_in(folder)):
        return found
    failed = known.get("failed")
    if retry or not (isinstance(failed, float) and 0 <= time.time() - failed < _RETRY_SECONDS):
        folder = _download()
        found = _files_in(folder) if folder else None
        with suppress(OSError):
            files.write_state(memo, {"folder": folder} if found else {"failed": time.time()})
        if found:
            return found
    raise NoModelError(
        f"{MODEL} could not be downloaded. Try again with `hardwon sync --embed`, "
        "or name a folder that holds it in HARDWON_MODEL_DIR."
    )


def _download() -> str | None:
    """In a thread that can be abandoned, since the client retries for longer than a search should wait."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")  # They would cross the command's own line.
    import threading
    from queue import Empty, SimpleQueue

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(MODEL, TOKENIZER, revision=REVISION)
    if isinstance(cached, str) and _files_in(os.path.dirname(cached)):
        return os.path.dirname(cached)
    # The first is tiny: it shows whether the hub answers at all.
    waits = {"config.json": _ANSWER_SECONDS, _WEIGHTS[0]: _DOWNLOAD_SECONDS, TOKENIZER: _DOWNLOAD_SECONDS}
    arrived: SimpleQueue[str | None] = SimpleQueue()

    def fetch(name: str) -> None:
        try:
            anew = name == "config.json"
            arrived.put(hf_hub_download(MODEL, name, revision=REVISION, token=False, force_download=anew))
        except Exception:  # Its errors differ with its version and its HTTP library.
            arrived.put(None)

    path = None
    for name, seconds in waits.items():
        threading.Thread(target=fetch, args=(name,), daemon=True).start()
        try:
            path = arrived.get(timeout=seconds)
        except Empty:
            return None
        if path is None:
            return None
    return path and os.path.dirname(path)
