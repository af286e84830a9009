"""A fake GitHub for the real gh, which speaks plain HTTP to its `http_unix_socket`.

    server.py FOLDER PID

Returns once FOLDER/socket is listening, and serves until process PID ends. Every routes_*.py
beside it adds routes. Each request becomes a line "METHOD /path?query BODY" of FOLDER/log.
FOLDER/control runs a Python snippet on the state, and answers with its last value.
"""

import ast
import importlib
import json
import os
import re
import select
import socketserver
import sys
import threading
import traceback
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote

import hub
from hub import Reply

lock = threading.Lock()
released = threading.Event()
hub.CONTROLS["release"] = released.set


def answer_graphql(request):
    for pattern, function in hub.OPERATIONS:
        if pattern.search(request.body["query"]):
            return {"data": function(request, request.body.get("variables") or {})}
    raise hub.GraphError("UNKNOWN", "the fake has no such operation")


def find_repo(request):
    if by_id := re.match(r"/repositories/(\d+)(.*)", request.path):
        name = next(repo.name for repo in hub.repos.values() if repo.id == int(by_id[1]))
        request.path = f"/repos/{name}{by_id[2]}"
    if not (named := re.match("/repos/([^/]+/[^/]+)(.*)", request.path)):
        return
    request.repo = repo = hub.repos.get(named[1].lower())
    if not repo:
        raise Reply(404, "Not Found")
    if repo.name.lower() != named[1].lower():
        location = f"{hub.API}/repositories/{repo.id}{named[2]}?{request.raw_query}"
        raise Reply(301 if request.method == "GET" else 307, "Moved Permanently",
                    {"Location": location})


def answer(request):
    if request.token != hub.TOKEN:
        raise Reply(401, "Bad credentials")
    if request.path == "/graphql":
        return answer_graphql(request)
    find_repo(request)
    for method, pattern, function in hub.ROUTES:
        if method == request.method and (match := pattern.fullmatch(request.path)):
            return function(request, *match.groups())
    raise Reply(404, "Not Found")


def fault_for(line):
    for fault in hub.faults:
        if fault.times and fault.pattern.search(line):
            fault.skip -= 1
            if fault.skip < 0:
                fault.times -= 1
                if fault.then:
                    fault.then()
                return fault
    return SimpleNamespace(how=None)


class Api(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def read_body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def act(self, body):
        # An Enterprise Server has the same API under a prefix.
        path, _, query = re.sub("^/api(/v3)?", "", self.path).partition("?")
        request = SimpleNamespace(
            method=self.command, path=unquote(path), query=dict(parse_qsl(query)), raw_query=query,
            body=json.loads(body or "{}"), repo=None,
            token=self.headers.get("Authorization", "").split(" ")[-1])
        try:
            reply = answer(request)
        except Reply as raised:
            reply = raised
        except Exception:
            reply = Reply(418, "the fake broke: " + traceback.format_exc(-1))
        return reply if isinstance(reply, Reply) else Reply(200, reply)

    def serve(self):
        body = self.read_body()
        line = f"{self.command} {self.path} {body.decode()}".rstrip()
        with lock:
            print(line, file=self.server.log, flush=True)
            fault = fault_for(line)
        if fault.how == "hold":
            released.wait()
        with lock:
            if isinstance(fault.how, int):
                reply = Reply(fault.how, fault.message, fault.headers)
            elif fault.how != "drop":
                reply = self.act(body)
            if fault.how in ("drop", "lose"):
                self.close_connection = True
                return
            is_text = isinstance(reply.body, bytes) or reply.body is None
            content = reply.body or b"" if is_text else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        kind = "text/plain" if is_text else "application/json; charset=utf-8"
        for name, value in {"Content-Type": kind, "Content-Length": len(content),
                            **hub.usual_headers, **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = serve

    def log_message(self, *_):
        pass


def run_snippet(source):
    statements = ast.parse(source).body
    last = statements.pop().value if isinstance(statements[-1], ast.Expr) else None
    exec(compile(ast.Module(statements, []), "hub", "exec"), hub.CONTROLS)
    value = last and eval(compile(ast.Expression(last), "hub", "eval"), hub.CONTROLS)
    return "" if value is None else (value if isinstance(value, str) else json.dumps(value)) + "\n"


class Control(socketserver.StreamRequestHandler):
    def handle(self):
        source = self.rfile.read().decode()
        with lock:
            try:
                output = "0" + run_snippet(source)
            except Exception:
                output = "1" + traceback.format_exc()
        self.wfile.write(output.encode())


def main():
    folder, owner = Path(sys.argv[1]), os.pidfd_open(int(sys.argv[2]))
    for module in sorted(Path(__file__).parent.glob("routes_*.py")):
        importlib.import_module(module.stem)
    socketserver.UnixStreamServer.request_queue_size = 64
    api = socketserver.ThreadingUnixStreamServer(str(folder / "socket"), Api)
    controller = socketserver.ThreadingUnixStreamServer(str(folder / "control"), Control)
    api.log = (folder / "log").open("a")
    if os.fork():
        return
    os.setsid()
    os.chdir("/")
    # Whoever waits for the end of a pipe that this inherited must not wait for the server.
    for fd in range(3):
        os.dup2(os.open(folder / "errors", os.O_WRONLY | os.O_CREAT | os.O_APPEND), fd)
    for fd in set(range(3, 256)) - {owner, api.fileno(), controller.fileno(), api.log.fileno()}:
        os.closerange(fd, fd + 1)
    while owner not in (ready := select.select([owner, api, controller], [], [])[0]):
        for server in ready:
            server.handle_request()
    os._exit(0)


if __name__ == "__main__":
    main()
