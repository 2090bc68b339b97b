import { readFlags, type FlagTable } from './flags.ts'

export interface CodexOptions {
  resume: string | undefined
  /** Undefined when it comes on stdin. */
  prompt: string | undefined
  cwd: string | undefined
  readOnly: boolean
}

const RESUME_FLAGS: FlagTable = {
  '--json': 'switch',
  '--skip-git-repo-check': 'switch',
  '--ignore-rules': 'switch',
  '--config': 'value',
  '--model': 'value',
  '--output-schema': 'value',
  '--enable': 'value',
  '--disable': 'value',
}

const EXEC_FLAGS: FlagTable = {
  ...RESUME_FLAGS,
  '--sandbox': 'value',
  '--cd': 'value',
  '--add-dir': 'value',
  '--color': 'value',
}

const ALIASES = { '-c': '--config', '-m': '--model', '-s': '--sandbox', '-C': '--cd' }
const SANDBOXES = ['read-only', 'workspace-write', 'danger-full-access']

/** The errors are worded as the real CLI words them. */
export function readCodexOptions([command, ...argv]: string[]): CodexOptions | { error: string } {
  if (command !== 'exec') return { error: `error: unrecognized subcommand '${command ?? ''}'` }
  const flags = readFlags(argv, EXEC_FLAGS, ALIASES)
  if (flags.kind !== 'read') return flagError(flags)
  const resumes = flags.words[0] === 'resume'
  if (resumes) {
    const later = readFlags(argv.slice(argv.indexOf('resume')), RESUME_FLAGS, ALIASES)
    if (later.kind !== 'read') return flagError(later)
  }
  if (!flags.values.has('--json')) return { error: 'error: the scripted agent speaks only --json' }
  const hasProfile = flags.values
    .get('--config')
    ?.some((setting) => setting.startsWith('default_permissions='))
  const sandbox =
    flags.values.get('--sandbox')?.at(-1) ?? (hasProfile ? 'workspace-write' : 'read-only')
  if (!SANDBOXES.includes(sandbox)) {
    return { error: `error: invalid value '${sandbox}' for '--sandbox <SANDBOX_MODE>'` }
  }
  const prompt = flags.words[resumes ? 2 : 0]
  return {
    resume: resumes ? flags.words[1] : undefined,
    prompt: prompt === '-' ? undefined : prompt,
    cwd: flags.values.get('--cd')?.at(-1),
    readOnly: sandbox === 'read-only',
  }
}

function flagError({ kind, flag }: { kind: string; flag: string }): { error: string } {
  return kind === 'unknown'
    ? { error: `error: unexpected argument '${flag}' found` }
    : { error: `error: a value is required for '${flag}' but none was supplied` }
}
