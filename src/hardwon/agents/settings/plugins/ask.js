import { spawn } from "node:child_process"

// The hook's answer. It is empty if hardwon is missing, slow or broken, so the agent always goes on.
const ask = (event, payload) =>
  new Promise((resolve) => {
    try {
      const env = { HARDWON_HOOK_DEADLINE: String(SECONDS * 0.85), ...process.env }
      const options = { cwd: payload.cwd, env, stdio: ["pipe", "pipe", "ignore"], windowsHide: true }
      const child = spawn(HOOK, [AGENT, event], options)
      const timer = setTimeout(() => {
        resolve({})
        child.kill("SIGKILL")
      }, SECONDS * 1000)
      const finish = (text) => {
        clearTimeout(timer)
        try {
          resolve(JSON.parse(text) ?? {})
        } catch {
          resolve({})
        }
      }
      const chunks = []
      child.on("error", () => finish(""))
      child.on("close", () => finish(Buffer.concat(chunks).toString()))
      child.stdout.on("data", (chunk) => chunks.push(chunk))
      child.stdin.on("error", () => {})
      child.stdin.end(JSON.stringify(payload))
    } catch {
      resolve({})
    }
  })

// Clients take an exception for a refusal.
const quietly =
  (callback) =>
  async (...given) => {
    try {
      return await callback(...given)
    } catch {}
  }
