import {
  runShellCommand,
  type ShellCommand,
  type ShellResult,
} from '../../process/shell-command.ts'
import { ownJob } from './own-job.ts'

export interface CommandOptions extends Partial<Omit<ShellCommand, 'command'>> {
  /** Ends the command and all that it started, and rejects. */
  signal?: AbortSignal
}

export interface CommandResult extends ShellResult {
  ok: boolean
}

/** Runs a command with no stdin and `CI=1`, for ten minutes at most by default. Failure is a value. */
export async function runCommand(
  command: ShellCommand['command'],
  options: CommandOptions = {},
): Promise<CommandResult> {
  const { cwd = process.cwd(), env = process.env, timeoutMs = 600_000, keepBytes, signal } = options
  const result = await ownJob(options, (dir) =>
    runShellCommand({ dir, command, cwd, env, timeoutMs, keepBytes }, { signal }),
  )
  return { ok: result.outcome === 'passed', ...result }
}
