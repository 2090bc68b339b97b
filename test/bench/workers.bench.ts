// Checks a minute through the remote runner: a real Temporal server, real workers and real git.
import { loadavg } from 'node:os'
import { newRun } from '../../src/main/app/new-run.ts'
import { listScratchRun, openScratchStore } from '../../src/main/app/scratch-run.ts'
import { localRunner } from '../../src/main/checks/local-runner.ts'
import { withWorkers } from '../../src/main/remote/runner.ts'
import { DEFAULT_SETTINGS } from '../../src/shared/settings.ts'
import { NO_COMMANDS } from '../../src/shared/views/repository.ts'
import { addRemote, createRepository, isolatedGit, temporaryFolder } from '../support/repository.ts'
import { startTemporal, startWorker } from '../support/temporal.ts'

const CHECKS = 12
const SUITE_SECONDS = 5

Object.assign(process.env, isolatedGit)

/** All are asked for at once. Timed until the last verdict, with pushes, fetches and the removal of refs. */
async function secondsFor(count: number, address: string): Promise<number> {
  const repo = createRepository()
  const repos = [addRemote(repo)]
  const base = { branch: 'main', commit: repo.git('rev-parse', 'HEAD') }
  const commits = Array.from({ length: CHECKS }, (_, at) => repo.commit({ [`${at}.txt`]: 'new\n' }))
  const { store, close } = openScratchStore(() => Date.now())
  const tools = { store, home: temporaryFolder(), env: Promise.resolve(process.env) }
  const runner = withWorkers(tools, localRunner(tools))
  const run = listScratchRun(
    store,
    newRun(store, {
      title: '',
      branch: '',
      repo: { root: repo.root, commonDir: repo.commonDir },
      base,
      settings: { ...DEFAULT_SETTINGS.run, permissions: 'edit', temporal: address },
      commands: NO_COMMANDS,
      preflight: [],
      assumptions: [],
    }),
  )
  const { signal } = new AbortController()
  const check = async (commit: string, command: string): Promise<void> => {
    const result = await runner.run(
      { key: commit, commit, commands: [command] },
      { run, stage: 'landing', tasks: [], signal, halted: () => false },
    )
    if (result.kind !== 'passed') throw new Error(`A check ended as ${result.kind}.`)
  }

  const workers = await Promise.all(
    Array.from({ length: count }, (_, at) => startWorker(`worker-${at}`, { address, repos })),
  )
  try {
    // This loads the SDK.
    await check(base.commit, 'true')
    const began = performance.now()
    await Promise.all(commits.map((commit) => check(commit, `sleep ${SUITE_SECONDS}`)))
    return (performance.now() - began) / 1000
  } finally {
    await Promise.all(workers.map((worker) => worker.end()))
    close()
  }
}

const temporal = await startTemporal()
try {
  let alone: number | undefined
  for (const count of [1, 2, 4]) {
    const seconds = await secondsFor(count, temporal.address)
    alone ??= seconds
    const figures = [
      `${seconds.toFixed(1)} s for ${CHECKS} checks of ${SUITE_SECONDS} s`,
      `${((60 * CHECKS) / seconds).toFixed(1)} a minute`,
      `${(alone / seconds).toFixed(2)} times one worker`,
      `load ${loadavg()[0]?.toFixed(1)}`,
    ]
    console.log(`Workers: ${count}. ${figures.join(', ')}`)
  }
} finally {
  await temporal.kill()
}
