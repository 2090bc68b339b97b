// Claude runs this with the call's folder as its argument and the event on stdin. It and all that it
// imports use only Node's built-ins, to start quickly.
import { json } from 'node:stream/consumers'
import { takeNotes } from '../../process/inbox.ts'

interface HookEvent {
  hook_event_name: string
  tool_use_id: string
  /** Set in a subagent, such as one that a skill starts. */
  agent_id?: string
}

const [dir = ''] = process.argv.slice(2)
// The shape is Claude's. If it changes, this fails, and Claude goes on as with no hook.
const event = (await json(process.stdin)) as HookEvent
const output = afterTool(event)
if (output) {
  const hookSpecificOutput = { hookEventName: event.hook_event_name, ...output }
  process.stdout.write(JSON.stringify({ hookSpecificOutput }))
}

function afterTool({ tool_use_id, agent_id }: HookEvent): object | null {
  // Claude prints the tool's result once it has put the hook's words into the session.
  const notes = agent_id ? [] : takeNotes(dir, tool_use_id)
  if (notes.length === 0) return null
  const heading = 'From the conductor, the person who gave you this task:'
  return { additionalContext: [heading, ...notes].join('\n\n') }
}
