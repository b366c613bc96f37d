"""A scripted Claude API on loopback, which also holds requests to the real API's rules."""

import itertools
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_ids = itertools.count()
USAGE = {"input_tokens": 1000, "cache_creation_input_tokens": 2000, "cache_read_input_tokens": 4000}
# The API documents 24. Its users report that 12 take most of a minute, and that more are refused.
MAX_STRICT_OPTIONAL = 12


@dataclass
class Reply:
    blocks: list
    stop: str | None = "tool_use"  # None ends the stream early
    output_tokens: int = 500
    stream_error: str = ""


@dataclass
class Failure:
    status: int
    type: str
    message: str = "scripted"
    headers: dict = field(default_factory=dict)
    code: str = ""


HANG_UP = object()


def call(tool, /, **arguments):
    return {"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": tool, "input": arguments}


def text(words):
    return {"type": "text", "text": words}


def thinking(words):
    return {"type": "thinking", "thinking": words, "signature": f"signed:{words}"}


def last_results(request):
    return [b for b in request["messages"][-1]["content"] if b["type"] == "tool_result"]


def proposing(source, *operations, stop="tool_use"):
    return Reply([call("brain_propose", source=str(source.id), operations=list(operations))], stop)


class ScriptedClaude:
    key = "scripted-key"

    def __init__(self):
        self.script, self.requests, self.violations = [], [], []
        self.otherwise = None  # a function of the request, for when the script has run out
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                outer._serve(self)

            def log_message(self, *args):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *details):
        self.server.shutdown()
        self.server.server_close()

    def _serve(self, http):
        request = json.loads(http.rfile.read(int(http.headers["Content-Length"])))
        self.violations += _violations(request, self.requests)
        self.requests.append(request)
        if http.headers["Authorization"] != f"Bearer {self.key}":
            step = Failure(401, "authentication_error", "invalid key")
        elif _too_complex(request):
            step = Failure(400, "invalid_request_error", "Schema is too complex for compilation.")
        elif self.script or self.otherwise:
            step = self.script.pop(0) if self.script else self.otherwise
            step = step(request) if callable(step) else step
        else:
            self.violations.append("a request came after the script had ended")
            step = Failure(400, "invalid_request_error")
        if isinstance(step, Failure):
            body = {"type": "error", "error": {"type": step.type, "message": step.message}}
            if step.code:
                body["error"]["details"] = {"error_code": step.code}
            _send(http, step.status, "application/json", json.dumps(body), step.headers)
        elif step is not HANG_UP:
            events = (
                f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in _events(step, request)
            )
            _send(http, 200, "text/event-stream", "".join(events), {})


def _send(http, status, kind, body, headers):
    http.send_response(status)
    for name, value in {"Content-Type": kind, **headers}.items():
        http.send_header(name, value)
    http.end_headers()
    http.wfile.write(body.encode())


def _events(reply, request):
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": request["model"]}
    message |= {"content": [], "stop_reason": None, "usage": {**USAGE, "output_tokens": 1}}
    yield {"type": "message_start", "message": message}
    for index, block in enumerate(reply.blocks):
        if block["type"] == "tool_use":
            start = {**block, "input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        elif block["type"] == "thinking":
            start = {"type": "thinking", "thinking": "", "signature": ""}
            deltas = [
                {"type": "thinking_delta", "thinking": block["thinking"]},
                {"type": "signature_delta", "signature": block["signature"]},
            ]
        else:
            start, deltas = text(""), [{"type": "text_delta", "text": block["text"]}]
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield from ({"type": "content_block_delta", "index": index, "delta": d} for d in deltas)
        yield {"type": "content_block_stop", "index": index}
    if reply.stream_error:
        yield {"type": "error", "error": {"type": reply.stream_error, "message": "Overloaded"}}
    elif reply.stop:
        usage = {"output_tokens": reply.output_tokens}
        yield {"type": "message_delta", "delta": {"stop_reason": reply.stop}, "usage": usage}
        yield {"type": "message_stop"}


def _too_complex(request):
    strict = [tool["input_schema"] for tool in request.get("tools", []) if tool.get("strict")]
    return _optional_fields(strict) > MAX_STRICT_OPTIONAL


def _optional_fields(schema):
    if isinstance(schema, list):
        return sum(map(_optional_fields, schema))
    if not isinstance(schema, dict):
        return 0
    own = set(schema.get("properties", {})) - set(schema.get("required", []))
    return len(own) + _optional_fields(list(schema.values()))


def _violations(request, earlier):
    messages = request["messages"]
    refused = ("tool_choice", "temperature", "top_p", "top_k", "thinking")
    found = [f"{name} is refused" for name in refused if name in request]
    before = next((r for r in reversed(earlier) if r["messages"][0] == messages[0]), None)
    if before and len(messages) > 1:
        if json.dumps(messages[: len(before["messages"])]) != json.dumps(before["messages"]):
            found.append("an earlier turn was edited")
        if (before["system"], before["tools"]) != (request["system"], request["tools"]):
            found.append("the system prompt or the tools changed")
    for turn, following in itertools.pairwise([*messages, {"content": []}]):
        if not turn["content"]:
            found.append("a turn is empty")
        if turn["role"] == "assistant":
            asked = [block["id"] for block in turn["content"] if block["type"] == "tool_use"]
            answers = following["content"] if isinstance(following["content"], list) else []
            if asked != [b["tool_use_id"] for b in answers if b["type"] == "tool_result"]:
                found.append("tool calls and results do not pair up")
    return found
