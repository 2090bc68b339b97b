import { spawnSync } from 'node:child_process'

/** The `hooks` of `--settings`, by event. Matchers are not played. */
export type Hooks = Partial<Record<string, { hooks: { command: string }[] }[]>>

interface HookOutput {
  additionalContext?: string
}

/** Runs an event's hooks as Claude does: in a shell, with JSON in and out. One that fails says nothing. */
export function runHooks(hooks: Hooks, event: string, fields: object): HookOutput[] {
  const input = JSON.stringify({ hook_event_name: event, cwd: process.cwd(), ...fields })
  return (hooks[event] ?? [])
    .flatMap((entry) => entry.hooks)
    .flatMap(({ command }): HookOutput[] => {
      const { status, stdout } = spawnSync('sh', ['-c', command], {
        input,
        encoding: 'utf8',
        windowsHide: true,
      })
      return status === 0 && stdout ? [JSON.parse(stdout).hookSpecificOutput] : []
    })
}
