from tests.server.conftest import database_url, postgres  # noqa: F401
