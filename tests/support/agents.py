"""The official MCP client, from synchronous tests."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import httpx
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


def over_stdio(brain):
    command, *arguments = brain.command
    server = StdioServerParameters(command=command, args=[*arguments, "mcp"], env=brain.env)

    @asynccontextmanager
    async def connect():
        with (brain.home.parent / "stdio.log").open("a") as log:
            async with stdio_client(server, log) as streams:
                yield streams

    return Agent(connect)
