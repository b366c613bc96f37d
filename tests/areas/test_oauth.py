"""The official client's whole flow, with a real browser on the consent page."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from datetime import timedelta
from queue import Queue
from urllib.parse import parse_qs, urlsplit

import httpx
from django.utils import timezone
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import OAuthClientMetadata
from oauth2_provider.models import AccessToken

from areas.models import Token
from areas.tokens import token_revoke
from tests.support.agents import Agent

CLIENT = {"redirect_uris": ["https://agent.example/back"], "token_endpoint_auth_method": "none"}


class Storage:
    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


def test_a_hosted_agent_gets_what_the_person_chose_until_it_is_revoked(
    live_server, owner, bathroom, page
):
    owner.user.set_password("correct horse")
    owner.user.save()
    url, storage, asked, answers = f"{live_server.url}/api/mcp", Storage(), Queue(), Queue()
    back = live_server.url.replace("localhost", "127.0.0.1") + "/healthz"  # another origin

    async def visit(address):
        asked.put(address)

    async def answer():
        query = await asyncio.to_thread(answers.get, timeout=60)
        return query["code"][0], query["state"][0]

    metadata = OAuthClientMetadata(**CLIENT | {"redirect_uris": [back]}, client_name="Hosted <b>")
    auth = OAuthClientProvider(url, metadata, storage, visit, answer)

    @asynccontextmanager
    async def connect():
        async with (
            httpx.AsyncClient(auth=auth, trust_env=False) as client,
            streamable_http_client(url, http_client=client) as streams,
        ):
            yield streams

    agent = Agent(connect)
    with ThreadPoolExecutor(1) as pool:
        listing = pool.submit(agent.call, "brain_list")
        page.goto(asked.get(timeout=30))
        page.get_by_label("Password").fill("correct horse")
        page.keyboard.press("Enter")
        page.get_by_label("House").check()
        assert "Hosted <b>" in page.inner_text("h1")
        page.get_by_role("button", name="Allow").click()
        page.wait_for_url(f"{back}*")
        answers.put(parse_qs(urlsplit(page.url).query))
        assert "bathroom" in listing.result()
        assert "# dev" not in listing.result()
    assert "propose scope" in agent.refused("brain_add_source", area="house", text="x")

    def status(secret, path="/api/mcp"):
        ping = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "brain_list"}}
        headers = {"Authorization": f"Bearer {secret}", "Accept": "application/json"}
        return httpx.post(
            live_server.url + path, json=ping, headers=headers, trust_env=False
        ).status_code

    def refresh(secret):
        form = {
            "grant_type": "refresh_token",
            "refresh_token": secret,
            "client_id": storage.client.client_id,
        }
        return httpx.post(f"{live_server.url}/oauth/token", data=form, trust_env=False).json()

    first = storage.tokens
    assert first.access_token not in str(list(AccessToken.objects.values()))
    assert (status(first.access_token), status(first.access_token, "/api/sources/")) == (200, 401)
    AccessToken.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert status(first.access_token) == 401
    second = refresh(first.refresh_token)
    assert status(second["access_token"]) == 200
    token = Token.objects.get()
    assert (token.name, token.scope, bool(token.last_used_at)) == ("Hosted <b>", "read", True)
    token_revoke(owner, token.id)
    assert status(second["access_token"]) == 401
    assert refresh(second["refresh_token"])["error"] == "invalid_grant"


def test_registering_gives_no_access_and_consent_cannot_be_skipped_or_widened(web, client, owner):
    def register(**changes):
        return web.post("/oauth/register", CLIENT | changes, content_type="application/json")

    grants = ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:jwt-bearer"]
    made = register(grant_types=grants).json()
    assert register(redirect_uris=["http://agent.example/back"]).status_code == 400
    assert register(redirect_uris=7).status_code == 400
    bearer = {"Authorization": f"Bearer {made['registration_access_token']}"}
    assert web.get("/api/notes/", headers=bearer).status_code == 401
    asked = {"client_id": made["client_id"], "response_type": "code", "scope": "read"}
    asked |= {"redirect_uri": CLIENT["redirect_uris"][0]}
    assert "error=invalid_request" in web.get("/oauth/authorize", asked)["Location"]  # no PKCE
    asked |= {"code_challenge": "c" * 43, "code_challenge_method": "S256"}
    assert web.get("/oauth/authorize", asked | {"approval_prompt": "auto"}).status_code == 200
    assert "access_denied" in web.post("/oauth/authorize", asked)["Location"]
    allowed = asked | {"allow": "1", "level": "propose"}
    assert web.post("/oauth/authorize", allowed).status_code == 400  # no area
    allowed |= {"areas": ["dev"]}
    assert (
        web.post("/oauth/authorize", allowed | {"redirect_uri": "https://else.example"}).status_code
        == 400
    )
    assert not Token.objects.exists()
    assert "code=" in web.post("/oauth/authorize", allowed)["Location"]
    web.post("/oauth/authorize", allowed | {"scope": "read propose"})
    tokens = Token.objects.order_by("created_at")
    assert [(each.scope, bool(each.revoked_at)) for each in tokens] == [
        ("read", True),
        ("propose", False),
    ]
