"""Failures that the user can resolve. Any other exception is a bug."""


class HardwonError(Exception):
    """Scripts and agents may rely on `code`."""

    code = "bad_input"

    def __init__(self, problem: str, next_action: str) -> None:
        super().__init__(problem)
        self.problem = problem
        self.next_action = next_action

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
