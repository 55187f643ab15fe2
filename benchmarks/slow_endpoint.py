"""A scripted endpoint on loopback that takes 200 ms a call: `python -m benchmarks.slow_endpoint PORT`.

It is bare asyncio, so that it leaves the processor to the client under test. GET / gives the number of calls so far.
"""

import asyncio
import json
import re
import sys
from contextlib import suppress

LATENCY = 0.2
_calls = 0


def _reply(prompt: str) -> str:
    if asked := re.match(r"Is (\d+) divisible by (\d+)", prompt):
        return "No" if int(asked[1]) % int(asked[2]) else "Yes"
    return "No, that is not a prime number. It is divisible by 13."


def _body(request: dict[str, object], text: str) -> tuple[str, str]:
    about = {"id": "1", "created": 0, "model": request["model"]}
    usage = {"prompt_tokens": 15, "completion_tokens": len(text.split()), "total_tokens": 15 + len(text.split())}
    if not request.get("stream"):
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        return "application/json", json.dumps(
            {**about, "object": "chat.completion", "choices": [choice], "usage": usage}
        )
    choices: list[object] = [{"index": 0, "delta": {"content": word}} for word in re.findall(r"\s*\S+", text)]
    choices.append({"index": 0, "delta": {}, "finish_reason": "stop"})
    chunks: list[dict[str, object]] = [{"choices": [one]} for one in choices]
    chunks.append({"choices": [], "usage": usage})
    events = [json.dumps({**about, "object": "chat.completion.chunk", **chunk}) for chunk in chunks]
    return "text/event-stream", "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"])


async def _serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    global _calls
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while head := await reader.readuntil(b"\r\n\r\n"):
            kind, body = "text/plain", str(_calls)
            if length := re.search(rb"content-length: (\d+)", head, re.I):
                request = json.loads(await reader.readexactly(int(length[1])))
                _calls += 1
                await asyncio.sleep(LATENCY)
                kind, body = _body(request, _reply(str(request["messages"][-1]["content"])))
            writer.write(
                f"HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
            )
    writer.close()


async def _main(port: int) -> None:
    await (await asyncio.start_server(_serve, "127.0.0.1", port)).serve_forever()


if __name__ == "__main__":
    asyncio.run(_main(int(sys.argv[1])))
