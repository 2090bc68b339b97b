// A keeper takes longer to start than a quick check takes to run, and checks run one at a time.
// So while jobs follow one another, keepers are started ahead.
import { spawn, type ChildProcessWithoutNullStreams as Keeper } from 'node:child_process'
import { extname, join, parse } from 'node:path'
import { type Environment, variable, without } from './environment.ts'
import { keepsUsAlive } from './keep-alive.ts'

const KEEPER = join(import.meta.dirname, `keeper${extname(import.meta.filename)}`)
/** During a long job: one for the checks that follow an agent, and one for the agent that follows them. */
const SPARES = 2
const LONG_JOB_MS = 2000
/** Spares outlast the gap between one job and the next, and no more. */
const LINGER_MS = 2000

const spares = new Set<Keeper>()
const working = new Set<Keeper>()
const workingLong = new Set<Keeper>()
let dismissal: NodeJS.Timeout | undefined

/** A keeper that waits for its job on stdin. `env` is for the keeper alone: a job brings its own. */
export function takeKeeper(env: Environment): Keeper {
  const [keeper = startKeeper(env)] = spares
  spares.delete(keeper)
  keepsUsAlive(keeper, true)
  const follows = working.size > 0 || dismissal !== undefined
  working.add(keeper)
  clearTimeout(dismissal)
  dismissal = undefined
  const long = setTimeout(() => {
    workingLong.add(keeper)
    restock(env)
  }, LONG_JOB_MS).unref()
  keeper.once('close', () => {
    clearTimeout(long)
    working.delete(keeper)
    workingLong.delete(keeper)
    if (working.size === 0) dismissal = setTimeout(dismissSpares, LINGER_MS).unref()
  })
  // The job at hand goes first.
  if (follows) keeper.stdout.once('data', () => restock(env))
  return keeper
}

function startKeeper(env: Environment): Keeper {
  // Tests name a keeper that starts faster than Electron does.
  const named = variable(env, 'DOWNBEAT_KEEPER_BIN')
  return spawn(named ?? process.execPath, named ? [] : [KEEPER], {
    cwd: parse(KEEPER).root,
    env: { ...without(env, ['NODE_OPTIONS']), ELECTRON_RUN_AS_NODE: '1' },
    detached: true,
    windowsHide: true,
  })
}

function restock(env: Environment): void {
  try {
    while (spares.size < (workingLong.size > 0 ? SPARES : 1)) {
      const spare = startKeeper(env)
      const forget = (): boolean => spares.delete(spare)
      spares.add(spare.on('error', forget).on('exit', forget))
      keepsUsAlive(spare, false)
    }
  } catch {
    // Memory or file handles have run out. The next job to need a keeper reports that.
  }
}

/** A keeper whose stdin ends with no job exits, as it does when this process dies. */
function dismissSpares(): void {
  for (const spare of spares) spare.stdin.destroy()
  spares.clear()
  dismissal = undefined
}
