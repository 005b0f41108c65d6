"""Why a package is refused. Devices report the `code`."""

from hardwon.core.errors import HardwonError


class PackageError(HardwonError):
    remedy = "Tell the server's admin."

    def __init__(self, problem: str) -> None:
        super().__init__(problem, f"The last good package stays. {self.remedy}")


class TamperedError(PackageError):
    code = "package_tampered"


class ExpiredError(PackageError):
    code = "package_expired"
    remedy = "Check this device's clock, and run `hardwon team pull`."


class OlderError(PackageError):
    code = "package_older"
    remedy = "Pull again. If the server's admin confirms that a backup was restored, unbind and bind again."


class ForeignError(PackageError):
    code = "package_foreign"
    remedy = "If the server's admin confirms a new key or project, unbind and bind again."


class NewerPackageError(PackageError):
    code = "package_newer_format"
    remedy = "Upgrade hardwon."
