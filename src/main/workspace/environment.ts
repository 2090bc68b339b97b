import { randomInt } from 'node:crypto'
import { createServer } from 'node:net'
import { errorCode } from '../process/error-code.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'
import type { Worktree } from './worktree.ts'

/** Below the ports that systems hand out by themselves. */
const PORTS = { from: 20_000, to: 32_000, each: 10 }

/** These would decide who pays for an agent, or where its CLI sends the login. */
const STEERS_A_CLI =
  /^(ANTHROPIC_|CLAUDE|OPENAI_|CODEX_|NODE_(OPTIONS|EXTRA_CA_CERTS|TLS_)|SSL_CERT_|(HOME|USERPROFILE|PATH)$)|_PROXY$/i

/** What is added to the environment of whatever runs in a worktree: its slot, its ports and the repository's `env`. */
export async function worktreeVariables(
  store: Store,
  run: RunRow,
  worktree: Worktree,
  user: 'agent' | 'command',
): Promise<Record<string, string>> {
  const port = await firstPort(store, worktree)
  const given = run.commands.env.flatMap((line): [string, string][] => {
    const [name = '', ...value] = line.split('=')
    if (user === 'agent' && STEERS_A_CLI.test(name)) return []
    return [[name, fillIn(value.join('='), { SLOT: Number(worktree.id), PORT: port })]]
  })
  return { ...Object.fromEntries(given), DOWNBEAT_SLOT: worktree.id, DOWNBEAT_PORT: String(port) }
}

/** `$DOWNBEAT_PORT`, `${DOWNBEAT_SLOT}` or `${DOWNBEAT_PORT+1}`. Anything else stays as it is. */
export const fillIn = (text: string, numbers: Record<'SLOT' | 'PORT', number>): string =>
  text.replace(
    /\$(?:DOWNBEAT_(SLOT|PORT)\b|\{DOWNBEAT_(SLOT|PORT)(?: *\+ *(\d+))?\})/g,
    (_whole, bare?: 'SLOT' | 'PORT', braced: 'SLOT' | 'PORT' = 'PORT', offset: string = '0') =>
      String(numbers[bare ?? braced] + Number(offset)),
  )

/** A worktree keeps its ports, which were free when it was given them. */
async function firstPort(store: Store, { id }: Worktree): Promise<number> {
  for (;;) {
    const { port } = store.worktrees.require(id)
    if (port !== null) return port
    // At random, so that another data folder on this machine is unlikely to choose the same.
    const first = PORTS.from + PORTS.each * randomInt((PORTS.to - PORTS.from) / PORTS.each)
    const taken = await Promise.all(
      Array.from({ length: PORTS.each }, (_, at) => isInUse(first + at)),
    )
    store.atomically(() => {
      const isFree =
        !taken.includes(true) && !store.worktrees.all().some(({ port }) => port === first)
      if (isFree) store.worktrees.patch(id, ({ port }) => ({ port: port ?? first }))
    })
  }
}

const isInUse = (port: number): Promise<boolean> =>
  new Promise((resolve) => {
    const server = createServer()
    server.once('error', (error) => resolve(errorCode(error) === 'EADDRINUSE'))
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(false)))
  })
