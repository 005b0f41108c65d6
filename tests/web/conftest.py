import pytest
from starlette.testclient import TestClient

from hardwon.gate.person import current_actor
from hardwon.store.layout import find_layout
from hardwon.web.access import LocalAccess
from hardwon.web.app import create_app
from hardwon.web.place import LocalPlace
from tests.made_once import with_shared_routes


@pytest.fixture
def open_site(repo):
    """A client for the repository's pages that has not signed in, and the server's access rules."""

    def open_site():
        layout = find_layout(str(repo.root))
        actor, access = current_actor(layout), LocalAccess(8123)
        app = with_shared_routes(create_app)(lambda _: LocalPlace(layout, actor), access)
        return TestClient(app, base_url=access.origin), access

    return open_site


@pytest.fixture
def site(open_site):
    """Signed in, and posting as the pages' own forms do."""
    client, access = open_site()
    client.get(access.link, follow_redirects=False)
    client.headers["Origin"] = access.origin
    return client
