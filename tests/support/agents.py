"""The official MCP client, from synchronous tests."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager

import httpx
from anyio.from_thread import start_blocking_portal
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client


class Agent:
    def __init__(self, connect):
        self.connect = connect

    def session(self, use):
        """Run `use(session, greeting)` in a fresh session, away from Playwright's event loop."""

        async def run():
            async with self.connect() as streams, ClientSession(*streams[:2]) as session:
                return await use(session, await session.initialize())

        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, run()).result(120)

    @contextmanager
    def held(self):
        """An agent that keeps one session for all its calls."""

        @asynccontextmanager
        async def opened():
            async with self.connect() as streams, ClientSession(*streams[:2]) as session:
                yield session, await session.initialize()

        with start_blocking_portal() as portal, portal.wrap_async_context_manager(opened()) as both:
            agent = Agent(self.connect)
            agent.session = lambda use: portal.call(use, *both)
            yield agent

    def _call(self, tool, arguments, is_error):
        result = self.session(lambda session, _: session.call_tool(tool, arguments))
        assert result.isError == is_error, result.content[0].text
        return result.content[0].text

    def call(self, tool, /, **arguments):
        return self._call(tool, arguments, False)

    def refused(self, tool, /, **arguments):
        return self._call(tool, arguments, True)


def over_http(url, token, toolset=""):
    @asynccontextmanager
    async def connect():
        headers = {"Authorization": f"Bearer {token}"}
        async with (
            httpx.AsyncClient(headers=headers, timeout=60, trust_env=False) as client,
            streamable_http_client(f"{url}/api/mcp{toolset}", http_client=client) as streams,
        ):
            yield streams

    return Agent(connect)


def over_stdio(brain, *options):
    command, *arguments = brain.command
    server = StdioServerParameters(
        command=command, args=[*arguments, "mcp", *options], env=brain.env, cwd=brain.home.parent
    )

    @asynccontextmanager
    async def connect():
        with (brain.home.parent / "stdio.log").open("a") as log:
            async with stdio_client(server, log) as streams:
                yield streams

    return Agent(connect)
