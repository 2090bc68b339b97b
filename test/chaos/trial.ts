import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { readCalls, type ScriptedCall } from '../../src/main/scripted/calls.ts'
import type { RunView } from '../../src/shared/views/run.ts'
import { builtAgents } from '../support/built.ts'
import { kill, processesWith } from '../e2e/support/processes.ts'
import {
  checkoutState,
  createRepository,
  isolatedGit,
  temporaryFolder,
} from '../support/repository.ts'
import type { Message } from './host.ts'
import { COMMANDS, FILES, phasesOf, scenarioIn } from './scenario.ts'

/** A moment is counted in the app's own updates, so that a slow machine spreads kills as a fast one does. */
export interface Kill {
  afterUpdates: number
  delayMs: number
  withGit: boolean
}

export interface Trial {
  tree: string
  /** The rules that agents played, sorted. */
  calls: string[]
  kills: { withGit: boolean; phases: string[] }[]
}

const HANG_MS = 180_000
const EXIT_MS = 30_000

/**
 * One whole run, killed for as long as `nextKill` gives a moment. That is told how many starts in
 * a row have found the run no further on. Throws if a promise is broken.
 */
export async function runTrial(
  nextKill: (fruitless: number) => Kill | undefined,
  onKill: () => void = () => {},
): Promise<Trial> {
  const repo = createRepository(FILES)
  const checkout = checkoutState(repo.root)
  const folder = temporaryFolder()
  const script = join(folder, 'script')
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    ELECTRON_RUN_AS_NODE: '1',
    ...isolatedGit,
    ...builtAgents(scenarioIn(folder), script),
  }
  const settings = { maxRefinementIterations: 0 }
  const start = { repo: repo.root, spec: '# Chaos', consent: true, commands: COMMANDS, settings }
  const args = [join(folder, 'data'), JSON.stringify(start)]
  const processes = () => processesWith(`HOME=${folder}`)

  const kills: Trial['kills'] = []
  let run: RunView | undefined
  let standing = ''
  let fruitless = 0
  try {
    while (!run) {
      const planned = nextKill(fruitless)
      const life = await live(args, env, planned)
      const previous = kills.at(-1)
      if (previous) previous.phases = phasesOf(life.found)
      const found = JSON.stringify([
        life.found?.status,
        life.found?.tasks.map(({ label }) => label),
      ])
      fruitless = found === standing ? fruitless + 1 : 0
      standing = found
      run = life.ended
      if (run || !planned) continue
      kills.push({ withGit: planned.withGit, phases: [] })
      onKill()
    }
    // A keeper writes its exit file a moment before it exits.
    for (let waited = 0; waited < EXIT_MS && processes().length > 0; waited += 50) await sleep(50)
    assert.deepEqual(processes(), [], 'processes are left')
  } finally {
    for (const pid of processes()) kill(pid)
  }

  const said = JSON.stringify([run.headline, run.notices, run.tasks.map(({ why }) => why)])
  assert.equal(run.status, 'done', `the run ended as ${run.status}: ${said}`)
  const landed = repo
    .git('log', '--format=%(trailers:key=Downbeat-Task,valueonly)', `main..${run.branch}`)
    .split(/\n+/)
  assert.equal(new Set(landed).size, landed.length, 'a task landed twice')
  assert.equal(landed.length, run.tasks.length, 'a task has no commit')
  const calls = readCalls(script)
  assert.deepEqual(overlapping(calls), [], 'a worktree had two agents')
  assert.deepEqual(checkoutState(repo.root), checkout, 'the checkout was touched')
  assert.equal(repo.git('worktree', 'list').split('\n').length, 1, 'worktrees are left')
  return {
    tree: repo.git('rev-parse', `${run.branch}^{tree}`),
    calls: calls.map(({ rule }) => rule ?? 'no rule').sort(),
    kills,
  }
}

/** One start of the app, up to its death or the end of the run. */
async function live(args: string[], env: NodeJS.ProcessEnv, planned: Kill | undefined) {
  // Git shares the app's process group. Keepers have their own.
  const host = spawn(process.execPath, [join(import.meta.dirname, 'host.ts'), ...args], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const closed = once(host, 'close')
  let complaint = ''
  host.stderr.on('data', (chunk) => (complaint += chunk))
  let killed = false
  const strike = () => {
    if (host.pid === undefined || host.exitCode !== null) return
    killed = true
    process.kill(planned?.withGit ? -host.pid : host.pid, 'SIGKILL')
  }
  const hang = setTimeout(() => {
    complaint += `It did nothing for ${HANG_MS / 1000} s.`
    host.kill('SIGKILL')
  }, HANG_MS)

  let timer: NodeJS.Timeout | undefined
  let found: RunView | null = null
  let ended: RunView | undefined
  let updates = 0
  for await (const line of createInterface(host.stdout)) {
    hang.refresh()
    const message: Message = JSON.parse(line)
    if (message.type === 'opened') found = message.run
    if (message.type === 'ended') ended = message.run
    if (updates++ === planned?.afterUpdates) timer = setTimeout(strike, planned.delayMs)
  }
  clearTimeout(timer)
  clearTimeout(hang)
  await closed
  assert(ended ?? killed, `the app ended by itself, before the run did. ${complaint}`)
  return { found, ended }
}

const overlapping = (calls: ScriptedCall[]) =>
  calls.filter((call, index) =>
    calls
      .slice(0, index)
      .some(({ cwd, finishedAt = Infinity }) => cwd === call.cwd && finishedAt > call.startedAt),
  )
