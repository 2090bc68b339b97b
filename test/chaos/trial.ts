import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { shellWord } from '../../src/main/process/shell-word.ts'
import { readCalls, type ScriptedCall } from '../../src/main/scripted/calls.ts'
import type { RunView } from '../../src/shared/views/run.ts'
import { kill, processesWith } from '../e2e/support/processes.ts'
import { builtAgents } from '../support/built.ts'
import {
  createRepository,
  isolatedGit,
  temporaryFolder,
  type TestRepository,
  writeFiles,
} from '../support/repository.ts'
import { type Host, type Kill, live } from './life.ts'
import type { Mishap } from './mishaps.ts'
import { type Aftermath, belongings, brokenPromises, headsOf } from './promises.ts'
import { callsFor, commandsFor, FILES, phasesOf, scenarioIn, treeFor } from './scenario.ts'
import { userFor } from './user.ts'

export interface Trial {
  mishaps: string[]
  calls: number
  /** The heads that were cloned and checked. */
  heads: number
  kills: { withGit: boolean; phases: string[] }[]
}

export interface Killer {
  /** Is told how many starts in a row have found the run no further on. */
  next: (fruitless: number) => Kill | undefined
  onKill: () => void
}

const EXIT_MS = 30_000

/** One whole run of the bundled `script`, killed for as long as the killer gives a moment. Throws if a promise is broken. */
export async function runTrial(script: string, mishaps: Mishap[], killer: Killer): Promise<Trial> {
  const folder = temporaryFolder()
  const repo = usersRepository(folder)
  const before = belongings(repo)
  const agents = join(folder, 'agents')
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    ELECTRON_RUN_AS_NODE: '1',
    NODE_COMPILE_CACHE: join(dirname(script), 'compiled'),
    ...isolatedGit,
    ...builtAgents(scenarioIn(folder, mishaps), agents),
  }
  const commands = commandsFor(mishaps)
  const settings = { maxRefinementIterations: 0, permissions: 'edit' }
  const start = { repo: repo.root, spec: '# Chaos', consent: true, commands, settings }
  const user = userFor(mishaps, (command) =>
    execFileSync('sh', ['-c', `. "$HOME/variables"; ${command}`], {
      cwd: repo.root,
      env,
      stdio: 'pipe',
    }),
  )
  const args = [script, join(folder, 'data'), JSON.stringify(start)]

  const { run, kills } = await liveToTheEnd({ args, env, answer: user.answer }, killer)

  // A review is stopped when its tree is replaced, so how many there are depends on timing.
  const calls = readCalls(agents).filter(({ rule, finishedAt }) => rule !== 'judge' || finishedAt)
  const isFirstJudgement = (call: ScriptedCall) =>
    call.rule === 'judge' && calls.find(({ prompt }) => prompt === call.prompt) === call
  const played = calls
    .filter((call) => !isFirstJudgement(call))
    .map(({ rule }) => rule ?? 'no rule')
  const aftermath: Aftermath = {
    repo,
    branch: run.branch,
    reflogs: [join(folder, 'reflog'), join(repo.commonDir, 'logs/refs/heads', run.branch)],
    commands,
    tree: treeFor(mishaps),
    kept: Object.fromEntries(mishaps.flatMap(({ kept = {} }) => Object.entries(kept))),
    before,
    calls: { played, expected: callsFor(mishaps) },
  }
  const misfired = join(folder, 'misfired')
  const faults = [
    ...brokenPromises(aftermath),
    ...user.neverAskedAbout().map((id) => `the run never stopped for ${id}`),
    ...(existsSync(misfired) ? [`a command failed in ${readFileSync(misfired, 'utf8')}`] : []),
  ]
  assert(faults.length === 0, faults.join('; '))
  const landed = repo
    .git('log', '--format=%(trailers:key=Downbeat-Task,valueonly)', `main..${run.branch}`)
    .split(/\n+/)
  assert.equal(new Set(landed).size, landed.length, 'a task landed twice')
  const skipped = mishaps.filter(({ held }) => held).length
  assert.equal(landed.length, run.tasks.length - skipped, 'a task has no commit')
  assert.deepEqual(overlapping(calls), [], 'a worktree had two agents')
  assert.equal(repo.git('worktree', 'list').split('\n').length, 1, 'worktrees are left')
  const heads = headsOf(aftermath).length
  assert(heads > 2, 'the reflog has not recorded the landings')
  for (const path of [folder, repo.root]) rmSync(path, { recursive: true })
  return { mishaps: mishaps.map(({ id }) => id), calls: calls.length, heads, kills }
}

/** With a stash, an edit, a secret and a filter, and the variables that the mishaps' commands use. */
function usersRepository(folder: string): TestRepository {
  const repo = createRepository(FILES)
  repo.write({ 'notes.md': 'stashed by the user\n' })
  repo.git('stash')
  repo.write({ 'notes.md': 'being edited\n', '.env': 'TOKEN=of-the-user\n' })
  const isUp = `test ! -e ${shellWord(join(folder, 'filter-is-down'))}`
  repo.git('config', 'filter.fickle.clean', `${isUp} && cat`)
  repo.git('config', 'filter.fickle.smudge', 'cat')
  repo.git('config', 'filter.fickle.required', 'true')
  writeFiles(folder, {
    variables: `OUT=${shellWord(folder)} REPO=${shellWord(repo.root)}
      BRANCH=$(git -C "$REPO" for-each-ref --format='%(refname:lstrip=2)' refs/heads/downbeat)\n`,
  })
  return repo
}

async function liveToTheEnd(host: Host, killer: Killer) {
  const processes = () => processesWith(`HOME=${host.env.HOME}`)
  const kills: Trial['kills'] = []
  let run: RunView | undefined
  let standing = ''
  let fruitless = 0
  try {
    while (!run) {
      const planned = killer.next(fruitless)
      const life = await live(host, planned)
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
      killer.onKill()
    }
    // A keeper writes its exit file a moment before it exits.
    for (let waited = 0; waited < EXIT_MS && processes().length > 0; waited += 50) await sleep(50)
    assert.deepEqual(processes(), [], 'processes are left')
  } finally {
    for (const pid of processes()) kill(pid)
  }
  return { run, kills }
}

const overlapping = (calls: ScriptedCall[]) =>
  calls.filter((call, index) =>
    calls
      .slice(0, index)
      .some(({ cwd, finishedAt = Infinity }) => cwd === call.cwd && finishedAt > call.startedAt),
  )
