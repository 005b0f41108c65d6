"""Failures that the user can resolve. Any other exception is a bug."""


class NextAction:
    """What to do about an error, for each door: a terminal has options, a page fields, an MCP tool arguments.

    Advice that reads the same at every door needs none of this, and is given as a plain string.
    """

    __slots__ = ("page", "terminal", "tool")

    def __init__(self, terminal: str, *, page: str, tool: str | None = None) -> None:
        self.terminal = terminal
        self.page = page
        self.tool = tool or terminal  # An agent has a shell too.


class HardwonError(Exception):
    """Scripts and agents may rely on `code`. To raise one again with more context, pass on its `advice`."""

    code = "bad_input"

    def __init__(self, problem: str, next_action: str | NextAction) -> None:
        super().__init__(problem)
        self.problem = problem
        if isinstance(next_action, str):
            next_action = NextAction(next_action, page=next_action)
        self.advice = next_action

    @property
    def next_action(self) -> str:
        """As a terminal words it."""
        return self.advice.terminal

    @property
    def on_page(self) -> str:
        """The whole message, as a page words it."""
        return f"{self.problem} {self.advice.page}"

    def __str__(self) -> str:
        return f"{self.problem} {self.next_action}"


class NotFoundError(HardwonError):
    code = "not_found"


class NotARepositoryError(HardwonError):
    code = "not_a_repository"


class UndecodableError(HardwonError):
    code = "undecodable"


class GuardError(HardwonError):
    code = "bad_guard"


class RefusedError(HardwonError):
    code = "refused"


class NeedsPersonError(HardwonError):
    code = "needs_person"


class StoreError(HardwonError):
    code = "store"


class GitError(HardwonError):
    code = "git"


class UnsupportedError(HardwonError):
    """This machine's SQLite or git will not do."""

    code = "unsupported"
