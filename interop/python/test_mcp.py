import os
import unittest

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client


class OfficialClient(unittest.IsolatedAsyncioTestCase):
    async def solve(self, transport):
        async with transport as (read, write, *_), ClientSession(read, write) as session:

            async def call(tool, **arguments):
                result = await session.call_tool(tool, arguments)
                self.assertFalse(result.isError, result)
                return result.content[0].text

            await session.initialize()
            tools = {tool.name for tool in (await session.list_tools()).tools}
            self.assertEqual(tools, {"list_drills", "start_drill", "run", "diagnose", "resolve"})
            self.assertRegex(await call("list_drills"), r"^1\. ")
            await call("start_drill", drill="warmup_process_crash", seed=3)
            self.assertIn("worker", await call("run", command="systemctl --failed"))
            await call("run", command="sudo systemctl restart worker")
            await call("diagnose", component="worker", cause="crashed")
            self.assertRegex(await call("resolve"), r"(?i)\bsolved")

    async def test_over_http(self):
        await self.solve(streamable_http_client(f"{os.environ['BROWNOUT_URL']}/mcp"))

    async def test_over_standard_io(self):
        server = StdioServerParameters(command="node", args=[os.environ["BROWNOUT_SCRIPT"], "mcp"], env=os.environ)
        await self.solve(stdio_client(server))
