import json
import re
import shlex

import tomlkit

from tests.clients.harness import sandbox
from tests.clients.harness.driver import KEY, Driver
from tests.clients.harness.protocols import Reply
from tests.clients.harness.sandbox import MODEL_URL
from tests.clients.harness.steps import Call, Child, Edit, Mcp, Read, Shell, Write, mcp_servers

LIST_HOOKS = """
import json, subprocess, sys

server = subprocess.Popen([sys.argv[1], "app-server"], stdin=-1, stdout=-1, stderr=subprocess.DEVNULL, text=True)
calls = [("initialize", {"clientInfo": {"name": "test", "version": "1"}}), ("hooks/list", {"cwds": [sys.argv[2]]})]
for id, (method, params) in enumerate(calls):
    print(json.dumps({"id": id, "method": method, "params": params}), file=server.stdin, flush=True)
    answer = next(line for line in server.stdout if json.loads(line).get("id") == id)
print(answer)
"""


def patch(*lines):
    return Call("apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""]))


def marked(sign, text):
    return [sign + line for line in text.splitlines()]


class Codex(Driver):
    name = "codex"
    program = ".bin/codex"
    full_window = 150_000
    trust_hooks = True  # Codex skips, in silence, each hook that the user has not approved.

    def configure(self):
        provider = {"name": "scripted", "base_url": f"{MODEL_URL}/v1", "env_key": "SCRIPTED_KEY"}
        settings = {
            "model": "gpt-5.5",
            "model_provider": "scripted",
            "model_auto_compact_token_limit": 100_000,
            "check_for_update_on_startup": False,
            "sandbox_mode": "workspace-write",
            "analytics": {"enabled": False},
            "features": {"plugins": False, "apps": False, "multi_agent_v2": False},
            "model_providers": {"scripted": provider | {"wire_api": "responses"}},
            "projects": {str(self.root): {"trust_level": "trusted"}},
        }
        file = self.home_file(".codex/config.toml")
        existing = tomlkit.parse(file.read_text()).unwrap() if file.exists() else {}
        file.write_text(tomlkit.dumps(settings | existing))
        return {"SCRIPTED_KEY": KEY}

    def approve_hooks(self, repo):
        """As the user does under /hooks. Call it after a run."""
        command = ["python", "-c", LIST_HOOKS, self.executable, self.root]
        folders = [self.root.parent, self.home]
        status, output = sandbox.run(
            command, cwd=self.root, env=repo.env, folders=folders, route=None, timeout=60
        )
        assert status == 0, output
        hooks = json.loads(output)["result"]["data"][0]["hooks"]
        state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
        with self.home_file(".codex/config.toml").open("a") as file:
            file.write("\n" + tomlkit.dumps({"hooks": {"state": state}}))

    def arguments(self, prompt, steps, resume):
        session = ["resume", "--last"] if resume else []
        trust = ["--dangerously-bypass-hook-trust"] if self.trust_hooks else []
        # Nobody is there to approve a tool that is not marked read-only.
        approved = [
            f"-cmcp_servers.{name}.default_tools_approval_mode=approve" for name in mcp_servers(steps)
        ]
        return ["exec", *session, *trust, *approved, prompt]

    def replies(self, step, agent):
        yield from super().replies(step, agent)
        if isinstance(step, Child):
            started = re.findall(r'"agent_id":\s*"([^"]+)"', agent.last.text)[-1:]
            yield Reply(
                call=Call("wait_agent", {"targets": started, "timeout_ms": 120_000}, "multi_agent_v1")
            )

    def call(self, step):
        match step:
            case Read(path):
                return self.call(Shell(f"cat {shlex.quote(path)}"))
            case Write(path, text):
                return patch(f"*** Add File: {path}", *marked("+", text))
            case Edit(path, old, new):
                lines = self.whole_lines(path, old)
                changed = lines.replace(old, new, 1)
                return patch(f"*** Update File: {path}", "@@", *marked("-", lines), *marked("+", changed))
            case Shell(command):
                # A login shell would reset PATH.
                return Call("exec_command", {"cmd": command, "login": False, "yield_time_ms": 30_000})
            case Mcp(server, tool, arguments):
                return Call(tool, arguments, f"mcp__{server}")
            case Child(_, prompt):
                return Call("spawn_agent", {"message": prompt}, "multi_agent_v1")

    def whole_lines(self, path, part):
        """A patch cannot name less than a line."""
        text = (self.root / path).read_text()
        start = text.index(part)
        end = text.find("\n", start + len(part) - 1) + 1 or len(text)
        return text[text.rfind("\n", 0, start) + 1 : end]
