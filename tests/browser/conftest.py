import pytest


@pytest.fixture
def visit(live_server, web, page):
    session = web.cookies["brain_session"].value
    page.context.add_cookies([{"name": "brain_session", "value": session, "url": live_server.url}])
    return lambda path: page.goto(live_server.url + path)
