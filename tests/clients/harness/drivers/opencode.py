from tests.clients.harness.driver import ARCH, KEY, Driver
from tests.clients.harness.sandbox import MODEL_URL
from tests.clients.harness.steps import Call, Child, Edit, Mcp, Read, Shell, Write


class OpenCode(Driver):
    name = "opencode"
    program = f"opencode-linux-{ARCH}/bin/opencode"
    full_window = 399_000

    def configure(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{MODEL_URL}/v1", "apiKey": KEY},
            "models": {"scripted": {"limit": {"context": 400_000, "output": 8000}}},
        }
        settings = {"model": "scripted/scripted", "provider": {"scripted": provider}}
        self.default_settings(".config/opencode/opencode.json", settings)
        unwanted = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE")
        return {f"OPENCODE_DISABLE_{feature}": "1" for feature in unwanted} | {"npm_config_offline": "true"}

    def arguments(self, prompt, steps, resume):
        return ["run", *(["--continue"] if resume else []), prompt]

    def call(self, step):
        match step:
            case Read(path):
                return Call("read", {"filePath": self.absolute(path)})
            case Write(path, text):
                return Call("write", {"filePath": self.absolute(path), "content": text})
            case Edit(path, old, new):
                return Call("edit", {"filePath": self.absolute(path), "oldString": old, "newString": new})
            case Shell(command):
                return Call("bash", {"command": command, "description": "Run a command"})
            case Mcp(server, tool, arguments):
                return Call(f"{server}_{tool}", arguments)
            case Child(_, prompt):
                return Call("task", {"description": "Subtask", "prompt": prompt, "subagent_type": "general"})
