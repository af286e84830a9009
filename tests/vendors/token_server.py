"""The scripted model, behind a subscription login whose refresh tokens work only once.

    token_server.py FOLDER VENDOR

It is model.py with two additions. POST to a path that ends in /oauth/token trades refresh token N
for login N + 1, and a second use of a token revokes the login for good. The model answers only to
the newest access token. FOLDER/logins.log gets a line for each event, and FOLDER/first.json holds
login 0, which has expired.

Claude Code's token address is fixed, so the server is also its HTTPS proxy. It forwards nothing:
it answers every host itself, with a certificate that it writes to FOLDER/certificate.pem.
"""
import base64
import json
import ssl
import subprocess
import sys
import threading
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
import model  # noqa: E402

LIFETIME_S = 3600
ROUND_TRIP_S = 0.3


def jwt(claims):
    parts = [json.dumps(part).encode() for part in ({"alg": "none"}, claims, "unsigned")]
    return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)


def login(number, lifetime):
    claims = {"exp": int(time.time()) + lifetime, "login": number, "email": "user@example.com",
              "https://api.openai.com/auth": {"chatgpt_plan_type": "plus",
                                              "chatgpt_account_id": "account"}}
    return {"access_token": jwt(claims), "id_token": jwt(claims), "expires_in": lifetime,
            "refresh_token": f"refresh-{number}", "scope": "user:inference"}


class Provider(model.Model):
    def __init__(self, folder, vendor):
        super().__init__(folder, vendor)
        self.RequestHandlerClass = Exchange
        self.number, self.login, self.revoked = 0, login(0, -60), False
        self.login_lock = threading.Lock()
        (folder / "first.json").write_text(json.dumps(self.login))

        key, certificate = folder / "key.pem", folder / "certificate.pem"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                        "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=stub", "-addext",
                        "subjectAltName=DNS:platform.claude.com,DNS:api.anthropic.com",
                        "-keyout", key, "-out", certificate], check=True)
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(certificate, key)

    def record(self, event):
        with open(self.folder / "logins.log", "a") as log:
            print(event, file=log)

    def trade(self, token):
        with self.login_lock:
            self.revoked |= token != self.login["refresh_token"]
            self.record(f"{'reused' if self.revoked else 'traded'} {token}")
            if self.revoked:
                return None
            self.number += 1
            self.login = login(self.number, LIFETIME_S)
            return self.login

    def accepts(self, authorization):
        return self.number and not self.revoked and \
            authorization == f"Bearer {self.login['access_token']}"


class Exchange(model.Exchange):
    def do_CONNECT(self):
        self.send_response(200)
        self.end_headers()
        with self.server.tls.wrap_socket(self.connection, server_side=True) as tunnel:
            Exchange(tunnel, self.client_address, self.server)

    def read_body(self):
        return self.rfile.read(int(self.headers["Content-Length"]))

    def do_POST(self):
        if self.path.endswith("/oauth/token"):
            tokens = self.server.trade(json.loads(self.read_body())["refresh_token"])
            time.sleep(ROUND_TRIP_S)
            if not tokens:
                return self.reply(400, "application/json", json.dumps({"error": "invalid_grant"}))
            return self.reply(200, "application/json", json.dumps(tokens))
        if self.server.accepts(self.headers["Authorization"]):
            return super().do_POST()
        self.read_body()
        self.refuse(401, "the token has expired")


if __name__ == "__main__":
    provider = Provider(Path(sys.argv[1]), sys.argv[2])
    (provider.folder / "port").write_text(str(provider.server_port))
    provider.serve_forever()
