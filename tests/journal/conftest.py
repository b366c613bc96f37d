import json
from contextlib import ExitStack
from urllib.parse import quote

import pytest
from django.db import connection

from areas.tokens import token_create
from tests.support.agents import over_http, over_stdio
from tests.support.machine import SHARED, require


@pytest.fixture
def samples():
    require((SHARED / "data" / "agent-tools").is_dir(), "../shared is not here")
    return SHARED / "data" / "agent-tools"


@pytest.fixture
def command(brain, transactional_db, owner, tmp_path):
    """The real command on the tests' database, with a home folder of its own."""
    database = connection.settings_dict
    brain.env["DATABASE_URL"] = (
        f"postgresql://brain@/{database['NAME']}?host={quote(database['HOST'])}"
    )
    return brain


@pytest.fixture
def held():
    with ExitStack() as stack:

        def hold(agent):
            agent = stack.enter_context(agent.held())
            agent.json = lambda tool, /, **given: json.loads(agent.call(tool, **given))
            agent.error = lambda tool, /, **given: json.loads(agent.refused(tool, **given))
            return agent

        yield hold


@pytest.fixture
def remote(live_server, owner, held):
    def connect(toolset, scope="propose", areas=(), caller=owner):
        token = token_create(caller, "helper", scope, areas)
        return held(over_http(live_server.url, token, f"/{toolset}"))

    return connect


@pytest.fixture
def local(command, held):
    return lambda toolset: held(over_stdio(command, "--toolset", toolset))


@pytest.fixture
def notes_dir(tmp_path, settings, command):
    """Configured for both transports, as the notes directory and as the technical notes."""
    (folder := tmp_path / "notes").mkdir()
    command.env["SECOND_BRAIN_NOTES_DIR"] = command.env["NOTES_DIR"] = str(folder)
    settings.SESSION_NOTES_DIR = settings.NOTES_DIR = str(folder)
    return folder


@pytest.fixture(params=["remote", "local"])
def connect(request, transactional_db):
    return request.getfixturevalue(request.param)
