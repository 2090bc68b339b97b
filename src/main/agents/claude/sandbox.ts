import type { SandboxPolicy } from '../../process/sandbox/policy.ts'
import { runtimeConfig } from '../../process/sandbox/runtime-config.ts'
import type { Role } from '../provider.ts'
import { settingsOf } from './settings.ts'

/** Claude's sandbox holds its commands alone. Its file tools go by permission rules. */
export function sandboxSettings(policy: SandboxPolicy): object {
  const { filesystem, network } = runtimeConfig(policy)
  return {
    sandbox: {
      filesystem,
      // Otherwise a tool that merely looks for an update would stop the task to ask.
      network: { ...network, strictAllowlist: true },
      enabled: true,
      autoAllowBashIfSandboxed: true,
      failIfUnavailable: true,
      allowUnsandboxedCommands: false,
    },
  }
}

/** In a rule, an absolute path starts with two slashes, and `?` stands in for what would be read as a pattern. */
const rules = (tool: string, paths: string[]): string[] =>
  paths
    .map((path) => path.replace(/[\\()[\]*]/g, '?'))
    .flatMap((path) => [`${tool}(/${path})`, `${tool}(/${path}/**)`])

/** Left to itself, Claude would still refuse a command with a loop or a variable in it. */
export const sandboxAllows = ({ write }: SandboxPolicy): string[] => [
  'Bash',
  'Read',
  ...rules('Edit', write),
]

/** A rule for `Read` binds `Grep` and `Glob` too, and one for `Edit` binds `Write`. */
export const sandboxDenies = (role: Role, { hidden, readOnly }: SandboxPolicy): string[] => [
  // Settings can exempt a command from the sandbox, and no later setting takes that back.
  ...settingsOf(role)
    .flatMap(({ sandbox }) => sandbox.excludedCommands)
    .map((command) => command.replace(/[ :]\*$/, '').replace(/[\\()]/g, '\\$&'))
    .flatMap((command) => [`Bash(${command})`, `Bash(${command} *)`]),
  ...rules('Read', hidden),
  ...rules('Edit', readOnly),
]

export const sandboxEnvironment = ({ env, temp }: SandboxPolicy): Record<string, string> => ({
  ...env,
  CLAUDE_CODE_TMPDIR: temp,
})
