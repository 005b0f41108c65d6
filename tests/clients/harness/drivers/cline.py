from tests.clients.harness.driver import ARCH, KEY, Driver
from tests.clients.harness.sandbox import MODEL_URL
from tests.clients.harness.steps import Call, Child, Edit, Mcp, Read, Shell, Write


class Cline(Driver):
    name = "cline"
    program = f"@cline/cli-linux-{ARCH}/bin/cline"

    def configure(self):
        quiet = {"telemetryOptOut": True, "autoUpdateEnabled": False}
        self.default_settings(".cline/data/settings/global-settings.json", quiet)
        model = {
            "provider": "openai-compatible",
            "apiKey": KEY,
            "model": "scripted",
            "baseUrl": f"{MODEL_URL}/v1",
        }
        provider = {"settings": model, "updatedAt": "2026-01-01T00:00:00.000Z", "tokenSource": "manual"}
        self.default_settings(
            ".cline/data/settings/providers.json",
            {
                "version": 1,
                "lastUsedProvider": "openai-compatible",
                "providers": {"openai-compatible": provider},
            },
        )
        return {
            "CLINE_NO_AUTO_UPDATE": "1",
            "CLINE_TELEMETRY_DISABLED": "1",
            "CLINE_SESSION_BACKEND_MODE": "local",
        }

    def arguments(self, prompt, steps, resume):
        assert not resume, "This driver cannot continue a Cline session."
        return ["--act", "--auto-approve", "true", prompt]

    def call(self, step):
        match step:
            case Read(path):
                return Call("read_files", {"files": [{"path": self.absolute(path)}]})
            case Write(path, text):
                return Call("editor", {"path": self.absolute(path), "new_text": text})
            case Edit(path, old, new):
                return Call("editor", {"path": self.absolute(path), "old_text": old, "new_text": new})
            case Shell(command):
                return Call("run_commands", {"commands": [command]})
            case Mcp(server, tool, arguments):
                return Call(f"{server}__{tool}", arguments)
            case Child(_, prompt):
                return Call("spawn_agent", {"systemPrompt": "You do one subtask.", "task": prompt})
