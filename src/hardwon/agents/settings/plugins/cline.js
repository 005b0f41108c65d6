let known = {}
const children = new Set()

const send = async (event, { snapshot: { agentId, parentAgentId, conversationId }, toolCall, input }, more) => {
  if (parentAgentId) children.add(agentId)
  const snapshot = { agentId, parentAgentId, conversationId }
  const parentIsChild = children.has(parentAgentId)
  return ask(event, { ...known, snapshot, parentIsChild, toolCall: { ...toolCall, input: null }, input, ...more })
}

const lastPrompt = ({ messages }) => {
  const { role, content } = messages.at(-1) ?? {}
  return role === "user" ? content.map((part) => part.text ?? "").join("\n") : ""
}

const failed = ({ isError, output }) => Boolean(isError) || output?.success === false

export default {
  name: "hardwon",
  manifest: { capabilities: ["hooks"] },
  setup: quietly((api, { session, client, cwd }) => {
    known = { session: session?.sessionId, version: client?.version, cwd }
  }),
  hooks: {
    beforeRun: quietly((call) => send("beforeRun", call, { prompt: lastPrompt(call.snapshot) })),
    beforeTool: quietly((call) => send("beforeTool", call)),
    afterTool: quietly((call) => send("afterTool", call, { failed: failed(call.result) })),
    afterRun: quietly(async (call) => void (await send("afterRun", call))),
  },
}
