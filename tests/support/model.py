"""A scripted model for the real Claude Code and Codex, served on a free loopback port.

    model.py FOLDER

Writes its port to FOLDER/port and appends each request to FOLDER/requests.jsonl. Each request
takes the next line of FOLDER/script.jsonl, a list that names an action and its arguments:

    ["shell", COMMAND]    ["create", PATH, LINE]    ["edit", PATH, OLD_LINE, NEW_LINE]
    ["read", PATH]        ["say", TEXT]             ["refuse", MESSAGE]

After the last line it says "Done."; a refusal repeats for ever.
"""
import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

INPUT_TOKENS = 50
OUTPUT_TOKENS = 20


def claude_call(action, arguments):
    tool, names = {
        "shell": ("Bash", ["command"]),
        "read": ("Read", ["file_path"]),
        "create": ("Write", ["file_path", "content"]),
        "edit": ("Edit", ["file_path", "old_string", "new_string"]),
    }[action]
    return tool, dict(zip(names, arguments))


def claude_events(number, action, arguments):
    if action == "say":
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": arguments[0]}
    else:
        tool, given = claude_call(action, arguments)
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": [],
               "model": "scripted", "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": 1}}
    ending = {"stop_reason": "end_turn" if action == "say" else "tool_use"}
    return [
        ("message_start", {"message": message}),
        ("content_block_start", {"index": 0, "content_block": block}),
        ("content_block_delta", {"index": 0, "delta": delta}),
        ("content_block_stop", {"index": 0}),
        ("message_delta", {"delta": ending, "usage": {"output_tokens": OUTPUT_TOKENS}}),
        ("message_stop", {}),
    ]


def codex_program(action, arguments):
    """The default model reaches every tool through one that runs JavaScript."""
    if action in ("shell", "read"):
        command = arguments[0] if action == "shell" else f"cat {arguments[0]}"
        return f"text(await tools.exec_command({json.dumps({'cmd': command})}))"
    hunk = {"create": "Add File: {}\n+{}", "edit": "Update File: {}\n@@\n-{}\n+{}"}[action]
    patch = f"*** Begin Patch\n*** {hunk.format(*arguments)}\n*** End Patch\n"
    return f"text(await tools.apply_patch({json.dumps(patch)}))"


def codex_events(number, action, arguments):
    if action == "say":
        item = {"type": "message", "role": "assistant",
                "content": [{"type": "output_text", "text": arguments[0]}]}
    else:
        item = {"type": "custom_tool_call", "call_id": f"call_{number}", "name": "exec",
                "input": codex_program(action, arguments)}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS,
             "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS}
    return [
        ("response.output_item.done", {"item": item}),
        ("response.completed", {"response": {"id": f"resp_{number}", "usage": usage}}),
    ]


ENDPOINTS = {"/v1/messages": claude_events, "/v1/responses": codex_events}


class Model(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.folder = folder
        self.answered = 0

    def next_step(self, request):
        with open(self.folder / "requests.jsonl", "a") as log:
            print(json.dumps(request), file=log)
        script = (self.folder / "script.jsonl").read_text().splitlines()
        step = json.loads(script[self.answered]) if script[self.answered:] else ["say", "Done."]
        self.answered += step[0] != "refuse"
        return step


class Exchange(BaseHTTPRequestHandler):
    def reply(self, status, content_type, text):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        events_for = ENDPOINTS.get(self.path.partition("?")[0])
        if not events_for:
            return self.send_error(404)

        key = self.headers["X-Api-Key"] or self.headers["Authorization"]
        action, *arguments = self.server.next_step({"key": key, **json.loads(body)})
        if action == "refuse":
            error = {"type": "invalid_request_error", "message": arguments[0]}
            return self.reply(400, "application/json",
                              json.dumps({"type": "error", "error": error}))
        self.reply(200, "text/event-stream", "".join(
            f"event: {name}\ndata: {json.dumps({'type': name, **fields})}\n\n"
            for name, fields in events_for(self.server.answered, action, arguments)))


if __name__ == "__main__":
    model = Model(Path(sys.argv[1]))
    (model.folder / "port").write_text(str(model.server_port))
    model.serve_forever()
