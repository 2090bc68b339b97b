import { hash } from 'node:crypto'
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { InputError } from '../../shared/input-error.ts'
import { DEFAULT_SETTINGS } from '../../shared/settings.ts'
import { NO_COMMANDS } from '../../shared/views/repository.ts'
import { newRun } from '../app/new-run.ts'
import { listScratchRun } from '../app/scratch-run.ts'
import { findNeeds } from '../checks/sandbox/needs.ts'
import { isInside } from '../git/is-inside.ts'
import type { Repository } from '../git/repository.ts'
import { git } from '../git/run-git.ts'
import { sandboxProblem } from '../process/sandbox/availability.ts'
import type { Job } from '../remote/job.ts'
import { deleteSpareWorktrees } from '../runs/clean-up.ts'
import { runFolder } from '../store/places.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'
import { withRepositoryLock } from '../workspace/repository-lock.ts'

/** A worker is not told when a run ends. */
const IDLE_MS = 30 * 60_000

interface Guest {
  run: Promise<RunRow>
  jobs: number
  idle?: NodeJS.Timeout
}

/**
 * Each run that sends jobs is a guest: a run in the worker's own store, whose worktrees keep set-up's
 * output from one job to the next. So a check goes through the same code here as at home.
 */
export class Guests {
  readonly #tools: Tools<'store' | 'home' | 'env'>
  readonly #onFault: (error: unknown) => void
  readonly #guests = new Map<string, Guest>()
  #leaving: Promise<unknown> = Promise.resolve()

  constructor(tools: Tools<'store' | 'home' | 'env'>, onFault: (error: unknown) => void) {
    this.#tools = tools
    this.#onFault = onFault
  }

  async host<Result>(
    clone: Repository,
    job: Job,
    work: (run: RunRow) => Promise<Result>,
  ): Promise<Result> {
    const { runId, base, project, confined, timeoutMinutes, files } = job
    const key = hash(
      'sha256',
      JSON.stringify([clone, runId, base, project, confined, timeoutMinutes, files]),
    )
    const guest = this.#guests.get(key) ?? { run: admit(this.#tools, clone, job), jobs: 0 }
    this.#guests.set(key, guest)
    clearTimeout(guest.idle)
    guest.jobs++
    try {
      const run = await guest.run.catch((error: unknown) => {
        this.#guests.delete(key)
        throw error
      })
      return await work(run)
    } finally {
      if (--guest.jobs === 0 && this.#guests.get(key) === guest)
        guest.idle = setTimeout(() => this.#dismiss(key, guest), IDLE_MS)
    }
  }

  /** Call it once no job is at work. */
  async close(): Promise<void> {
    for (const [key, guest] of this.#guests) this.#dismiss(key, guest)
    await this.#leaving
  }

  #dismiss(key: string, { run, idle }: Guest): void {
    clearTimeout(idle)
    this.#guests.delete(key)
    this.#leaving = this.#leaving
      .then(async () => clearAfter(this.#tools, await run))
      .catch(this.#onFault)
  }
}

async function admit(
  tools: Tools<'store' | 'home' | 'env'>,
  clone: Repository,
  job: Job,
): Promise<RunRow> {
  const { store } = tools
  const env = await tools.env
  const problem = job.confined ? await sandboxProblem(env) : null
  if (problem) throw new InputError(`The run wants its checks confined. ${problem}`)

  // It stands in for the user's checkout, and holds only the files that have travelled.
  const root = await mkdtemp(join(tools.home, 'checkout-'))
  const repo = { root, commonDir: clone.commonDir }
  await withRepositoryLock(store, repo, () =>
    git(clone.root, ['worktree', 'add', '--quiet', '--no-checkout', '--detach', root, job.base]),
  )
  for (const { path, executable, content } of job.files) {
    const file = join(root, path)
    if (!isInside(root, file)) throw new InputError(`${path} is outside the repository.`)
    await mkdir(dirname(file), { recursive: true })
    await writeFile(file, content, {
      encoding: 'base64',
      mode: executable ? 0o700 : 0o600,
      flag: 'wx',
    })
  }

  const run = newRun(store, {
    title: '',
    branch: '',
    repo,
    base: { branch: null, commit: job.base },
    settings: {
      ...DEFAULT_SETTINGS.run,
      permissions: job.confined ? 'sandbox' : 'edit',
      checkTimeoutMinutes: job.timeoutMinutes,
    },
    commands: { ...NO_COMMANDS, ...job.project, copy: job.files.length > 0 ? ['*'] : [] },
    preflight: [],
    assumptions: [],
  })
  return listScratchRun(store, { ...run, needs: job.confined ? await findNeeds(run, env) : null })
}

async function clearAfter(tools: Tools<'store' | 'home' | 'env'>, run: RunRow): Promise<void> {
  const { store } = tools
  const { root, commonDir } = run.repo
  await deleteSpareWorktrees(tools, run.id, new AbortController().signal)
  await withRepositoryLock(store, run.repo, () =>
    git(commonDir, ['worktree', 'remove', '--force', root]),
  )
  await rm(runFolder(tools, run.id), { recursive: true, force: true })
  store.index.remove(run.id)
}
