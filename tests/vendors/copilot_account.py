"""The scripted model, behind as much of GitHub as Copilot CLI needs for a login.

    copilot_account.py FOLDER VENDOR
"""
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
import model  # noqa: E402

MODEL = {"id": "gpt-4.1", "name": "Scripted", "model_picker_enabled": True,
         "capabilities": {"family": "gpt-4.1", "type": "chat",
                          "supports": {"tool_calls": True, "streaming": True},
                          "limits": {"max_prompt_tokens": 128000}}}


class Exchange(model.Exchange):
    def do_GET(self):
        user = {"login": "me", "copilot_plan": "individual_pro", "is_mcp_enabled": True,
                "endpoints": {"api": f"http://{self.headers['Host']}"}}
        answer = {"/copilot_internal/user": user, "/models": {"data": [MODEL]}}.get(self.path)
        if not answer:
            return super().do_GET()
        self.reply(200, "application/json", json.dumps(answer))


if __name__ == "__main__":
    model.ENDPOINTS["/chat/completions"] = model.chat_events
    account = model.Model(Path(sys.argv[1]), sys.argv[2])
    account.RequestHandlerClass = Exchange
    (account.folder / "port").write_text(str(account.server_port))
    account.serve_forever()
