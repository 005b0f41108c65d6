"""Failures that only a server has."""

from hardwon.core.errors import HardwonError


class UnauthorizedError(HardwonError):
    code = "unauthorized"


class ForbiddenError(HardwonError):
    code = "forbidden"


class TooLargeError(HardwonError):
    code = "too_large"


class OverQuotaError(HardwonError):
    code = "over_quota"


class TooDeepError(HardwonError):
    code = "too_deep"


class TooOftenError(HardwonError):
    code = "too_often"


class UnavailableError(HardwonError):
    """Nothing is wrong with the request, and it may be sent again."""

    code = "unavailable"


def busy() -> UnavailableError:
    return UnavailableError("The server is busy with other changes.", "Try again in a moment.")
