import { spawn } from 'node:child_process'

/** The `hooks` of `--settings`, by event. Matchers and time limits are not played. */
export type Hooks = Partial<Record<string, { hooks: { command: string }[] }[]>>

interface HookOutput {
  additionalContext?: string
  decision?: {
    behavior: 'allow' | 'deny'
    message?: string
    updatedPermissions?: { rules: { ruleContent: string }[] }[]
  }
}

/** Runs an event's hooks as Claude does: in a shell, with JSON in and out. One that fails says nothing. */
export async function runHooks(hooks: Hooks, event: string, fields: object): Promise<HookOutput[]> {
  const input = JSON.stringify({ hook_event_name: event, cwd: process.cwd(), ...fields })
  const commands = (hooks[event] ?? []).flatMap((entry) => entry.hooks)
  const printed = await Promise.all(commands.map(({ command }) => run(command, input)))
  return printed.filter(Boolean).map((text) => JSON.parse(text).hookSpecificOutput)
}

function run(command: string, input: string): Promise<string> {
  const child = spawn('sh', ['-c', command], {
    stdio: ['pipe', 'pipe', 'ignore'],
    windowsHide: true,
  })
  let output = ''
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output += text))
  child.stdin.on('error', () => {}).end(input)
  return new Promise((settle) => {
    child.on('error', () => settle(''))
    child.on('close', (code) => settle(code === 0 ? output : ''))
  })
}

/** Whether a rule such as `npm test` or `npm test *` covers the whole line, which is not parsed. */
export const covers = (rule: string, command: string): boolean =>
  rule.endsWith(' *') ? `${command} `.startsWith(rule.slice(0, -1)) : command === rule
