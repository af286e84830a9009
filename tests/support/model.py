"""A scripted model for the real vendor CLIs, served on a free loopback port.

    model.py FOLDER VENDOR

Writes its port to FOLDER/port and appends each request to FOLDER/requests.jsonl. Each request
takes the next line of FOLDER/script.jsonl, a list that names an action and its arguments:

    ["shell", COMMAND]    ["create", PATH, LINE]    ["edit", PATH, OLD_LINE, NEW_LINE]
    ["read", PATH]        ["say", TEXT]             ["refuse", STATUS, MESSAGE]
    ["mcp", TOOL, JSON]   ["delegate", PROMPT, NAME] (Claude and Gemini)

After the last line it says "Done."; a refusal repeats for ever.
"""
import json
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

INPUT_TOKENS = 50
OUTPUT_TOKENS = 20

# For each action, the vendor's tool and the names of its parameters.
TOOLS = {
    "claude": {"shell": "Bash command", "read": "Read file_path",
               "delegate": "Agent prompt description",
               "create": "Write file_path content",
               "edit": "Edit file_path old_string new_string"},
    "copilot": {"shell": "bash command description", "read": "view path",
                "create": "create path file_text", "edit": "edit path old_str new_str"},
    "gemini": {"shell": "run_shell_command command", "read": "read_file file_path",
               "delegate": "invoke_agent prompt agent_name",
               "create": "write_file file_path content",
               "edit": "replace file_path old_string new_string instruction"},
    "opencode": {"shell": "bash command description", "read": "read filePath",
                 "create": "write filePath content", "edit": "edit filePath oldString newString"},
}

# What each vendor calls a tool of the server named dacli.
MCP_TOOLS = {"claude": "mcp__dacli__{}", "codex": "mcp__dacli__{}", "copilot": "dacli-{}",
             "gemini": "mcp_dacli_{}", "opencode": "dacli_{}"}

# What Anthropic's and Google's servers call each status.
ERRORS = {
    400: ("invalid_request_error", "INVALID_ARGUMENT"),
    401: ("authentication_error", "UNAUTHENTICATED"),
    429: ("rate_limit_error", "RESOURCE_EXHAUSTED"),
    500: ("api_error", "INTERNAL"),
}


def tool_call(vendor, action, arguments):
    if action == "mcp":
        return MCP_TOOLS[vendor].format(arguments[0]), json.loads(arguments[1])
    tool, *names = TOOLS[vendor][action].split()
    return tool, dict(zip(names, [*arguments, "As scripted"]))


def named(events):
    return [f"event: {name}\ndata: {json.dumps({'type': name, **fields})}"
            for name, fields in events]


def claude_events(vendor, number, action, arguments):
    if action == "say":
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": arguments[0]}
    else:
        tool, given = tool_call(vendor, action, arguments)
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": [],
               "model": "scripted", "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": 1}}
    ending = {"stop_reason": "end_turn" if action == "say" else "tool_use"}
    return named([
        ("message_start", {"message": message}),
        ("content_block_start", {"index": 0, "content_block": block}),
        ("content_block_delta", {"index": 0, "delta": delta}),
        ("content_block_stop", {"index": 0}),
        ("message_delta", {"delta": ending, "usage": {"output_tokens": OUTPUT_TOKENS}}),
        ("message_stop", {}),
    ])


def codex_program(action, arguments):
    """The default model reaches every tool through one that runs JavaScript."""
    if action == "mcp":
        tool, given = tool_call("codex", action, arguments)
        return f"text(await tools.{tool}({json.dumps(given)}))"
    if action in ("shell", "read"):
        command = arguments[0] if action == "shell" else f"cat {arguments[0]}"
        return f"text(await tools.exec_command({json.dumps({'cmd': command})}))"
    hunk = {"create": "Add File: {}\n+{}", "edit": "Update File: {}\n@@\n-{}\n+{}"}[action]
    patch = f"*** Begin Patch\n*** {hunk.format(*arguments)}\n*** End Patch\n"
    return f"text(await tools.apply_patch({json.dumps(patch)}))"


def codex_events(vendor, number, action, arguments):
    if action == "say":
        item = {"type": "message", "role": "assistant",
                "content": [{"type": "output_text", "text": arguments[0]}]}
    else:
        item = {"type": "custom_tool_call", "call_id": f"call_{number}", "name": "exec",
                "input": codex_program(action, arguments)}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS,
             "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS}
    return named([
        ("response.output_item.done", {"item": item}),
        ("response.completed", {"response": {"id": f"resp_{number}", "usage": usage}}),
    ])


def chat_events(vendor, number, action, arguments):
    if action == "say":
        delta, reason = {"content": arguments[0]}, "stop"
    else:
        tool, given = tool_call(vendor, action, arguments)
        call = {"index": 0, "id": f"call_{number}", "type": "function",
                "function": {"name": tool, "arguments": json.dumps(given)}}
        delta, reason = {"tool_calls": [call]}, "tool_calls"
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS,
             "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS}
    head = {"id": f"chat_{number}", "object": "chat.completion.chunk", "model": "scripted"}
    chunks = [
        {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage},
    ]
    return [f"data: {json.dumps({**head, **chunk})}" for chunk in chunks] + ["data: [DONE]"]


def gemini_events(vendor, number, action, arguments):
    if action == "say":
        part = {"text": arguments[0]}
    else:
        tool, given = tool_call(vendor, action, arguments)
        part = {"functionCall": {"name": tool, "args": given}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS // 4,
             "thoughtsTokenCount": OUTPUT_TOKENS - OUTPUT_TOKENS // 4,
             "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS}
    answer = {"responseId": f"resp_{number}", "candidates": [candidate], "usageMetadata": usage}
    return [f"data: {json.dumps(answer)}"]


ENDPOINTS = {
    r"/v1/messages": claude_events,
    r"/v1/responses": codex_events,
    r"/v1/chat/completions": chat_events,
    r"/v1beta/models/(?P<model>.+):streamGenerateContent": gemini_events,
}


class Model(ThreadingHTTPServer):
    def __init__(self, folder, vendor):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.folder = folder
        self.vendor = vendor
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

    def refuse(self, status, message):
        kind, name = ERRORS[status]
        error = {"type": kind, "status": name, "code": status, "message": message}
        self.reply(status, "application/json", json.dumps({"type": "error", "error": error}))

    def answer(self, events_for, request):
        key = self.headers["X-Api-Key"] or self.headers["X-Goog-Api-Key"]
        action, *arguments = self.server.next_step(
            {"key": key or self.headers["Authorization"], **request})
        if action == "refuse":
            return self.refuse(int(arguments[0]), arguments[1])
        events = events_for(self.server.vendor, self.server.answered, action, arguments)
        self.reply(200, "text/event-stream", "".join(f"{event}\n\n" for event in events))

    def do_GET(self):
        self.protocol_version = "HTTP/1.1"  # a WebSocket client reads no other
        self.send_error(403 if self.headers["Upgrade"] else 404)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        for pattern, events_for in ENDPOINTS.items():
            if found := re.fullmatch(pattern, self.path.partition("?")[0]):
                return self.answer(events_for, {**found.groupdict(), **json.loads(body)})
        self.send_error(404)


if __name__ == "__main__":
    model = Model(Path(sys.argv[1]), sys.argv[2])
    (model.folder / "port").write_text(str(model.server_port))
    model.serve_forever()
