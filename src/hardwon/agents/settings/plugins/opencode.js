export const Hardwon = async ({ client, directory }) => {
  const sessions = new Map()
  const note = ({ id, parentID, version }) => sessions.set(id, { parentID, version })
  // A resumed session was created before this process began.
  const lookUp = quietly(async (id) => {
    note((await client.session.get({ path: { id }, signal: AbortSignal.timeout(2000) })).data)
  })
  const send = async (event, id, payload) => {
    if (!sessions.has(id)) await lookUp(id)
    const answer = await ask(event, { ...payload, cwd: directory, session: sessions.get(id) })
    if (answer.notice) client.tui.showToast({ body: { message: answer.notice, variant: "info" } }).catch(() => {})
    return answer
  }
  const beforeTool = quietly(async (input, output) => {
    const answer = await send("tool.execute.before", input.sessionID, { input, output })
    if (answer.arguments) Object.assign(output.args, answer.arguments)
    return answer.deny
  })

  return {
    event: quietly(async ({ event: { type, properties } }) => {
      if (type === "session.created") note(properties.info)
      if (type === "session.compacted" || type === "session.idle") {
        await send(type, properties.sessionID, { properties })
      }
    }),
    "chat.message": quietly(async (input, { message, parts }) => {
      const { sessionID } = input
      const output = { message, parts: parts.filter((part) => part.type === "text") }
      const { context } = await send("chat.message", sessionID, { input, output })
      if (context) {
        const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}h` // Parts are kept in the order of their ids.
        parts.push({ id, sessionID, messageID: message.id, type: "text", text: context, synthetic: true })
      }
    }),
    "tool.execute.before": async (input, output) => {
      const reason = await beforeTool(input, output)
      if (reason) throw new Error(reason)
    },
    "tool.execute.after": quietly(async (input, output) => {
      const { context } = await send("tool.execute.after", input.sessionID, { input })
      if (context && Array.isArray(output.content)) output.content.push({ type: "text", text: context })
      else if (context) output.output += `\n\n${context}`
    }),
  }
}
