"""One request to the model, in any of the four APIs."""

from functools import cached_property

HISTORY_KEYS = ("messages", "input", "contents")
SUMMARY_PHRASES = (
    "create a detailed summary of the conversation",
    "CONTEXT CHECKPOINT COMPACTION",
    "Respond with TEXT ONLY",
)


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings(inner)


def is_the_models(turn):
    return turn.get("role") in ("assistant", "model") or turn.get("type", "").endswith("_call")


class Request:
    """`"text" in request` and `request.count("text")` search what the model was told."""

    def __init__(self, body):
        self.body = body
        self.turns = next((body[key] for key in HISTORY_KEYS if key in body), [])

    @cached_property
    def text(self):
        """All but the model's own turns, which would let a test find what its script said."""
        rest = [value for key, value in self.body.items() if key not in HISTORY_KEYS]
        return "\n".join(strings([rest, [turn for turn in self.turns if not is_the_models(turn)]]))

    @cached_property
    def user_text(self):
        """The user's turns, without tool results."""
        texts = []
        for turn in self.turns:
            if turn.get("role") == "user":
                parts = turn.get("content") or turn.get("parts") or []
                texts += [parts] if isinstance(parts, str) else [part.get("text", "") for part in parts]
        return "\n".join(texts)

    @property
    def is_housekeeping(self):
        """The client wants a title or a summary, not the agent's next step."""
        latest = "\n".join(strings(self.turns[-2:]))
        return not self.body.get("tools") or any(phrase in latest for phrase in SUMMARY_PHRASES)

    def __contains__(self, text):
        return text in self.text

    def count(self, text):
        return self.text.count(text)

    def __repr__(self):
        return f"<Request ending {list(strings(self.turns[-2:]))!r:.2000}>"
