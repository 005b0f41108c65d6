from tests.clients.harness.driver import ARCH, KEY, Driver
from tests.clients.harness.sandbox import MODEL_URL
from tests.clients.harness.steps import Call, Child, Edit, Mcp, Read, Shell, Write, mcp_servers


class ClaudeCode(Driver):
    name = "claude-code"
    program = f"@anthropic-ai/claude-code-linux-{ARCH}/claude"

    def configure(self):
        return {
            "ANTHROPIC_BASE_URL": MODEL_URL,
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_MODEL": "claude-opus-5-6",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def arguments(self, prompt, steps, resume):
        allowed = ",".join(["Bash", *(f"mcp__{server}" for server in mcp_servers(steps))])
        session = ["--continue"] if resume else []
        return ["--allowedTools", allowed, "--permission-mode", "acceptEdits", *session, "-p", prompt]

    def call(self, step):
        match step:
            case Read(path):
                return Call("Read", {"file_path": self.absolute(path)})
            case Write(path, text):
                return Call("Write", {"file_path": self.absolute(path), "content": text})
            case Edit(path, old, new):
                return Call("Edit", {"file_path": self.absolute(path), "old_string": old, "new_string": new})
            case Shell(command):
                return Call("Bash", {"command": command})
            case Mcp(server, tool, arguments):
                return Call(f"mcp__{server}__{tool}", arguments)
            case Child(_, prompt):
                kind = {"subagent_type": "general-purpose", "run_in_background": False}
                return Call("Agent", {"description": "Subtask", "prompt": prompt} | kind)
