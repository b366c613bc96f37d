import gc
import os
import shutil
import sys

import pytest
from django.conf import settings as django_settings
from django.db import connections
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from areas.access import caller_for_owner
from areas.loading import DEFAULT_FILE, areas_load
from areas.tokens import token_create
from brain.notes.services import note_create
from brain.runtime import database, postgres
from brain.runtime.home import locked
from brain.search.backends.embedding import profile_completed
from brain.search.backends.reranking import reranker_fetch
from brain.search.profiles import profile_asked
from tests.support.claude import ScriptedClaude
from tests.support.machine import ROOT, SHARED, require
from tests.support.running import Brain

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # or each collection walks all that was imported
    gc.set_threshold(20_000)  # and the ORM makes many short-lived objects


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """This server need not survive a crash. Those that tests start with `brain` do."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(postgres, "TUNING", [*postgres.TUNING, "-c", "fsync=off"])
        with database.running():
            patch.undo()
            yield


@pytest.fixture
def owner(db):
    areas_load(DEFAULT_FILE.read_text(encoding="utf-8"))
    return caller_for_owner("test")


@pytest.fixture
def bathroom(owner):
    sections = {"Current state": "- Thirty years old.\n- Still has a bath."}
    return note_create(owner, "house", type="room", title="Bathroom", sections=sections)


@pytest.fixture
def web(client, owner):
    client.force_login(owner.user)
    return client


@pytest.fixture
def api_for(owner):
    def make(scope, *areas):
        client = APIClient()
        client.default_format = "json"
        secret = token_create(owner, f"{scope} token", scope, areas)
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {secret}")
        return client

    return make


@pytest.fixture
def api(api_for):
    return api_for("review")


@pytest.fixture(scope="session")
def model():
    assert django_settings.EMBEDDING_MODEL != "none"
    reranker_fetch(print)
    return profile_completed(profile_asked(), print)


@pytest.fixture
def claude(settings):
    with ScriptedClaude() as server:
        settings.EXTRACTOR, settings.ANTHROPIC_API_KEY = "claude", server.key
        settings.ANTHROPIC_BASE_URL = server.url
        yield server
    assert not server.violations


@pytest.fixture
def renovation():
    require((SHARED / "data" / "renovation").is_dir(), "../shared is not here")
    return SHARED / "data" / "renovation"


@pytest.fixture
def public_files():
    require((SHARED / "data" / "public-files").is_dir(), "../shared is not here")
    return SHARED / "data" / "public-files"


@pytest.fixture
def new_brain(tmp_path):
    """The real command on a home of its own, with a space in its path."""
    instance = Brain(tmp_path / "my home")
    yield instance
    instance.close()


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory, worker_id):
    """Made once, for all workers. Its database has tables, and no rows."""
    folder = tmp_path_factory.getbasetemp()
    folder = folder if worker_id == "master" else folder.parent
    template = Brain(folder / "migrated")
    template.command = [sys.executable, str(ROOT / "manage.py")]
    with locked(folder / "migrated.lock"):
        if not (folder / "migrated.done").exists():
            template.run("migrate")
            (folder / "migrated.done").touch()
    return template.home


@pytest.fixture
def brain(new_brain, migrated_home):
    """As `new_brain`, for a test that is not about the first start."""
    new_brain.start_from(migrated_home)
    return new_brain


@pytest.fixture
def page(monkeypatch):
    """Per test: while Playwright is open, this thread cannot run async code such as MCP."""
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    require(path, "no Chromium on PATH")
    monkeypatch.setitem(os.environ, "DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        tab = browser.new_context(viewport={"width": 1360, "height": 900}).new_page()
        tab.set_default_timeout(15_000)
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
        yield tab
        browser.close()
        connections.close_all()  # inside Playwright's event loop, Django opened a second one
    assert not faults
