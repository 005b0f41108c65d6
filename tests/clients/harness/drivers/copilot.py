from tests.clients.harness.driver import ARCH, KEY, Driver
from tests.clients.harness.sandbox import MODEL_URL
from tests.clients.harness.steps import Call, Child, Edit, Mcp, Read, Shell, Write


class Copilot(Driver):
    name = "copilot"
    program = f"@github/copilot-linux-{ARCH}/copilot"

    def configure(self):
        self.default_settings(".copilot/config.json", {"trustedFolders": [str(self.root)]})
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PKG_CACHE_HOME": str(self.code_cache / "copilot"),  # It unpacks over 200 MB.
            "NODE_COMPILE_CACHE": str(self.code_cache / "node"),
            "COPILOT_PROVIDER_BASE_URL": f"{MODEL_URL}/v1",
            "COPILOT_PROVIDER_API_KEY": KEY,
            "COPILOT_MODEL": "claude-sonnet-4.5",
        }

    def arguments(self, prompt, steps, resume):
        return ["--allow-all-tools", *(["--continue"] if resume else []), "-p", prompt]

    def call(self, step):
        match step:
            case Read(path):
                return Call("view", {"path": self.absolute(path)})
            case Write(path, text):
                return Call("create", {"path": self.absolute(path), "file_text": text})
            case Edit(path, old, new):
                return Call("edit", {"path": self.absolute(path), "old_str": old, "new_str": new})
            case Shell(command):
                return Call("bash", {"command": command, "description": "Run a command"})
            case Mcp(server, tool, arguments):
                return Call(f"{server}-{tool}", arguments)
            case Child(_, prompt):
                kind = {"agent_type": "general-purpose", "mode": "sync"}
                return Call("task", {"name": "subtask", "description": "Subtask", "prompt": prompt} | kind)
