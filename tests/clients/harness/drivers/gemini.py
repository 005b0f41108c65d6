from tests.clients.harness.driver import KEY, Driver
from tests.clients.harness.sandbox import MODEL_URL
from tests.clients.harness.steps import Call, Child, Edit, Mcp, Read, Say, Shell, Write


class Gemini(Driver):
    name = "gemini"
    program = ".bin/gemini"

    def configure(self):
        self.default_settings(".gemini/trustedFolders.json", {str(self.root): "TRUST_FOLDER"})
        self.default_settings(
            ".gemini/settings.json",
            {
                "security": {"auth": {"selectedType": "gemini-api-key"}},
                "privacy": {"usageStatisticsEnabled": False},
                "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            },
        )
        return {
            "GEMINI_API_KEY": KEY,
            "GOOGLE_GEMINI_BASE_URL": MODEL_URL,
            "GEMINI_CLI_NO_RELAUNCH": "true",
            "NODE_COMPILE_CACHE": str(self.code_cache / "node"),
        }

    def arguments(self, prompt, steps, resume):
        session = ["--resume", "latest"] if resume else []
        return ["--model", "gemini-2.5-pro", "--approval-mode", "yolo", *session, "-p", prompt]

    def replies(self, step, agent):
        if isinstance(step, Say) and agent.label:  # A child can end only through a tool.
            step = Call("complete_task", {"result": {"response": step.text}})
        return super().replies(step, agent)

    def call(self, step):
        match step:
            case Read(path):
                return Call("read_file", {"file_path": path})
            case Write(path, text):
                return Call("write_file", {"file_path": path, "content": text})
            case Edit(path, old, new):
                change = {"old_string": old, "new_string": new, "instruction": "Replace the text."}
                return Call("replace", {"file_path": path} | change)
            case Shell(command):
                return Call("run_shell_command", {"command": command})
            case Mcp(server, tool, arguments):
                return Call(f"mcp_{server}_{tool}", arguments)
            case Child(_, prompt):
                return Call("invoke_agent", {"agent_name": "generalist", "prompt": prompt})
