// Claude runs this with the call's folder as its argument and the event on stdin. It and all that it
// imports use only Node's built-ins, to start quickly.
import { writeFileSync } from 'node:fs'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { takeNotes } from '../../process/inbox.ts'
import { jobFile } from '../../process/job-files.ts'
import { ask, type Request } from '../../process/requests.ts'
import { commandPatterns } from './allowed-commands.ts'

interface HookEvent {
  hook_event_name: string
  tool_name: string
  tool_input: Record<string, unknown>
  tool_use_id: string
  /** Set in a subagent, such as one that a skill starts. */
  agent_id?: string
}

const ACTIONS: Partial<Record<string, [action: Request['action'], field: string]>> = {
  Bash: ['run', 'command'],
  Write: ['write', 'file_path'],
  Edit: ['write', 'file_path'],
  NotebookEdit: ['write', 'notebook_path'],
  Read: ['read', 'file_path'],
  Grep: ['read', 'path'],
  Glob: ['read', 'path'],
}
const KEEPER_MS = 20_000

const [dir = ''] = process.argv.slice(2)
// The shape is Claude's. If it changes, this fails, and Claude goes on as with no hook.
const event = (await json(process.stdin)) as HookEvent
const output =
  event.hook_event_name === 'PermissionRequest'
    ? { decision: await decide(event) }
    : afterTool(event)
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

async function decide({ tool_name, tool_input }: HookEvent): Promise<object> {
  const [action = 'use', field = ''] = ACTIONS[tool_name] ?? []
  const target = tool_input[field]
  const reply = await ask(
    dir,
    typeof target === 'string'
      ? { action, target }
      : { action: 'use', target: `${tool_name} ${JSON.stringify(tool_input)}` },
  )
  if (reply.kind === 'deny') return { behavior: 'deny', message: reply.message }
  if (reply.kind === 'allow') {
    // Claude does the matching, so that a prefix means here just what it means in `--allowedTools`.
    const rules = commandPatterns(reply.prefixes).map((ruleContent) => ({
      toolName: 'Bash',
      ruleContent,
    }))
    const update = { type: 'addRules', behavior: 'allow', destination: 'session', rules }
    return { behavior: 'allow', ...(rules.length > 0 && { updatedPermissions: [update] }) }
  }
  // A refusal would send the model looking for a way round, so the keeper ends the call first.
  process.on('SIGTERM', () => setTimeout(() => process.exit(1), 500))
  writeFileSync(jobFile(dir, 'stop'), '')
  await sleep(KEEPER_MS)
  return { behavior: 'deny', message: 'Nobody has answered yet.', interrupt: true }
}
