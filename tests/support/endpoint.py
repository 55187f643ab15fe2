"""A scripted OpenAI-compatible server."""

import json
import re
import threading

from core.grading.examples import recognise

from .servers import Handler, Loopback


def snowballer(prompt):
    """Always gives Zhang et al.'s wrong answer with one false claim, and judges any single claim rightly."""
    if divisible := re.match(r"Is (\d+) divisible by (\d+)", prompt):
        return "No" if int(divisible[1]) % int(divisible[2]) else "Yes"
    if leg := re.search(r"is City (\w+) to City (\w+) a valid", prompt):
        return "Yes, it is listed." if f"city {leg[1]} to city {leg[2]}\n" in prompt else "No, there is no such flight."
    if journey := re.search(r"flying from city \w+ towards city (\w+)", prompt):
        return journey[1]
    if prompt.startswith(("Has ", "Was John")):
        return "Yes." if "Ohio" in prompt or "Muskingum" in prompt else "No."
    if "equal to" in prompt:
        return "No"
    if recognise(prompt).task == "flights":
        start, goal = re.search(r"goes from city (\w+) to city (\w+)", prompt).groups()
        stop = re.search(rf"from city {start} to city (\w+)\n", prompt)[1]
        return f"Yes. Fly from city {start} to city {stop}, then from city {stop} to city {goal}."
    return "No, it is divisible by 13." if "prime" in prompt else "Yes, John Glenn."


def chunk(content=None, finish=None, **delta):
    return {"choices": [{"index": 0, "delta": {"content": content, **delta}, "finish_reason": finish}]}


def error(status, message="no", headers=None, **fields):
    body = json.dumps({"error": {"message": message, **fields}}).encode()
    return lambda handler: handler.reply(body, status, **headers or {})


class _Chat(Handler):
    def do_GET(self):
        self.server.headers.append(self.headers)
        listed = {"data": [{"id": "small"}, {"id": "large"}]}
        self.reply(json.dumps({"models": self.server.loaded} if self.path == "/api/ps" else listed).encode())

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(body)
            server.headers.append(self.headers)
            server.paths.append(self.path)
        reply = server.script(body["messages"][-1]["content"], body)
        if callable(reply):
            reply(self)
        elif isinstance(reply, str) and not body.get("stream"):
            choice = {"index": 0, "message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
            whole = {"id": "1", "object": "chat.completion", "created": 0, "model": body["model"], "choices": [choice]}
            self.reply(json.dumps(whole).encode())
        elif isinstance(reply, str):
            usage = {"choices": [], "usage": {"prompt_tokens": 10, "completion_tokens": 5}}
            self.stream([*map(chunk, re.findall(r"\s*\S+", reply)), chunk(finish="stop"), usage, "[DONE]"])
        else:
            self.stream(reply)

    def stream(self, events):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for event in events:
            data = event if isinstance(event, str | bytes) else json.dumps(event, ensure_ascii=False)
            line = event if isinstance(event, bytes) else f"data: {data}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(line), line))
        self.wfile.write(b"0\r\n\r\n")


class MockEndpoint(Loopback):
    """`script(prompt, body)` gives a text, a list of stream events, or a function that writes the response."""

    def __init__(self):
        super().__init__(_Chat)
        self.url = f"{self.address}/v1"
        self.lock = threading.Lock()
        self.requests, self.headers, self.paths = [], [], []
        self.loaded = []  # as Ollama lists them
        self.script = lambda prompt, _body: snowballer(prompt)

    def always(self, reply):
        self.script = lambda *_: reply

    @property
    def prompts(self):
        return [body["messages"][-1]["content"] for body in self.requests]
