import { unattended } from '../git/unattended.ts'
import type { Environment } from '../process/environment.ts'
import { wasNotFound } from '../process/find-program.ts'

const TIMEOUT_MS = 60_000
/** How `gh` exits when it has no account. */
const SIGNED_OUT = 4

export interface Gh {
  /** Its remotes tell `gh` which repository is meant. */
  cwd: string
  env: Environment
  signal?: AbortSignal
}

/** All but `refused` may pass, so that asking again later makes sense. */
type Kind = 'missing' | 'signed-out' | 'rate-limit' | 'unreachable' | 'refused'

/** GitHub gave no answer. The message is whole, and says what would help. */
export class ForgeError extends Error {
  override name = 'ForgeError'
  readonly kind: Kind
  /** How long GitHub has asked to be left alone. */
  readonly retryAfterMs: number | null

  constructor(kind: Kind, message: string, retryAfterMs: number | null = null) {
    super(message)
    this.kind = kind
    this.retryAfterMs = retryAfterMs
  }
}

/** The one way that the user's own GitHub CLI is run. */
export async function gh(
  { cwd, env, signal }: Gh,
  args: readonly string[],
  input?: string,
): Promise<string> {
  const { execa } = await import('execa')
  signal?.throwIfAborted()
  const result = await execa('gh', args, {
    cwd,
    env: {
      ...unattended(env),
      GH_PROMPT_DISABLED: '1',
      GH_NO_UPDATE_NOTIFIER: '1',
      NO_COLOR: '1',
      // Either would put escape codes into the JSON, whatever NO_COLOR says.
      CLICOLOR_FORCE: undefined,
      GH_FORCE_TTY: undefined,
    },
    extendEnv: false,
    ...(input === undefined ? { stdin: 'ignore' } : { input }),
    timeout: TIMEOUT_MS,
    cancelSignal: signal,
    // A password manager or a version manager may stand in front of the real one.
    killDescendants: true,
    reject: false,
  })
  signal?.throwIfAborted()
  if (!result.failed) return result.stdout
  if (wasNotFound('gh', result, env))
    throw new ForgeError(
      'missing',
      "GitHub's gh was not found. Install it and run `gh auth login`.",
    )
  if (result.timedOut)
    throw new ForgeError('unreachable', `gh did not answer within ${TIMEOUT_MS / 1000} s.`)
  throw explain(result.stderr.trim() || `${result.shortMessage}`, result)
}

/** `gh` has one exit code for nearly everything, so its words have to tell. */
function explain(
  words: string,
  { exitCode, stdout }: { exitCode?: number; stdout: string },
): ForgeError {
  if (exitCode === SIGNED_OUT || /HTTP 401|gh auth login/.test(words))
    return new ForgeError('signed-out', 'gh is not signed in to this GitHub. Run `gh auth login`.')
  if (/rate limit|HTTP 429/i.test(words))
    return new ForgeError('rate-limit', "GitHub's rate limit is reached.", retryAfter(stdout))
  const said = words.replace(/^gh: /, '').slice(0, 2000)
  return /error connecting|dial tcp|timeout|connection reset|EOF$|HTTP 5\d\d/m.test(words)
    ? new ForgeError('unreachable', `GitHub cannot be reached (${said.split('\n')[0]}).`)
    : new ForgeError('refused', said)
}

/** From the headers that `gh api --include` prints. The reset is by GitHub's clock, so its date is used too. */
function retryAfter(response: string): number | null {
  const header = (name: string): string =>
    new RegExp(`^${name}: (.*?)\\r?$`, 'im').exec(response)?.[1] ?? 'none'
  const untilReset =
    header('x-ratelimit-remaining') === '0'
      ? Number(header('x-ratelimit-reset')) * 1000 - Date.parse(header('date'))
      : NaN
  return [Number(header('retry-after')) * 1000, untilReset].find((ms) => ms > 0) ?? null
}
