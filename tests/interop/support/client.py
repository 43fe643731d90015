"""One tool call by the official Python client, which `clients.ts` describes in the only argument.

Each question is printed as a line of JSON, and its answer is read as one. The last line holds the result.
"""

import asyncio
import json
import sys
from collections.abc import Generator
from typing import Any

import httpx2
from mcp import Client, StdioServerParameters, types
from mcp.client import ClientRequestContext
from pydantic import BaseModel


class Bearer(httpx2.Auth):
    def __init__(self, token: str) -> None:
        self.token = token

    def auth_flow(self, request: httpx2.Request) -> Generator[httpx2.Request, httpx2.Response, None]:
        request.headers["Authorization"] = f"Bearer {self.token}"
        yield request


def wire(model: BaseModel) -> dict[str, Any]:
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


async def relay(context: ClientRequestContext, params: types.ElicitRequestParams) -> types.ElicitResult:
    print(json.dumps({"question": wire(params)}), flush=True)
    return types.ElicitResult.model_validate_json(await asyncio.to_thread(sys.stdin.readline))


async def ignore_progress(progress: float, total: float | None, message: str | None) -> None:
    pass


async def main(call: dict[str, Any]) -> None:
    server = call["server"]
    on_progress = ignore_progress if call.get("handlesProgress") else None
    async with Client(
        server if server.startswith("http") else StdioServerParameters(command=server),
        mode=call["mode"],
        auth=Bearer(call["bearer"]) if "bearer" in call else None,
        elicitation_callback=relay,
    ) as client:
        result = await client.call_tool(call["tool"], call["arguments"], progress_callback=on_progress)
        while call.get("callsAgain") and wire(result)["content"][0]["text"].startswith(
            "This call is not finished"
        ):
            result = await client.call_tool(call["tool"], call["arguments"], progress_callback=on_progress)
        ending = {"revision": client.protocol_version, "result": wire(result)}
    print(json.dumps(ending), flush=True)


asyncio.run(main(json.loads(sys.argv[1])))
