import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { hasEnded } from '../../../shared/views/run.ts'
import { canBeCompared, refreshOutlook } from '../../delivery/target/outlook.ts'
import { skim } from '../../delivery/target/skim.ts'
import { type Branches, readBranches, strandsUnder } from '../../delivery/target/strands.ts'
import { mergeBase } from '../../git/revisions.ts'
import { GitError } from '../../git/run-git.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { Tools } from '../../store/tools.ts'
import { arrange, type Backend, requireRun } from '../backend.ts'
import { lookAtBranch } from '../look-at-branch.ts'
import { refreshSummary } from '../views/summary.ts'

/** How many runs one call compares in full. Each takes about ten calls of git. */
const AT_ONCE = 20
/** Reading a thousand runs in one go would keep the window's other calls waiting. */
const READ_AT_ONCE = 50

/** Where runs are delivered to, and what git says that those branches have of them. */
export function targetHandlers(
  backend: Backend,
): Handlers<'runs.compare' | 'run.targets' | 'run.retarget'> {
  const { store } = backend
  const targetsOf = (run: RunRow, branches: Branches): string[] =>
    [...branches.tips.keys()].filter((branch) => {
      const owner = branches.owners.get(branch)
      if (!owner) return true
      return owner.id !== run.id && !strandsUnder(store, owner, branches).has(run.branch)
    })

  return {
    async 'runs.compare'() {
      const ended = store.index
        .all()
        .filter(({ status }) => hasEnded(status))
        .toSorted((a, b) => Number(a.archived) - Number(b.archived))
      const runs: RunRow[] = []
      for (const [at, { id }] of ended.entries()) {
        if (at > 0 && at % READ_AT_ONCE === 0) await nextTurn()
        const run = store.runs.get(id)
        if (run && canBeCompared(run)) runs.push(run)
      }
      const doubtful = new Map<RunRow, Branches>()
      for (const group of Map.groupBy(runs, ({ repo }) => repo.root).values()) {
        await unlessUnreadable(async () => {
          const repo = group[0]?.repo
          if (!repo) return
          const branches = await readBranches(store, repo)
          for (const run of await skim(store, repo, group, branches)) doubtful.set(run, branches)
        })
      }
      const due = runs.filter((run) => doubtful.has(run))
      await Promise.all(
        due.slice(0, AT_ONCE).map((run) => compareRun(backend, run.id, doubtful.get(run))),
      )
      return { left: Math.max(due.length - AT_ONCE, 0) }
    },

    async 'run.targets'({ runId }) {
      const run = requireRun(backend, runId)
      return targetsOf(run, await readBranches(store, run.repo))
    },

    async 'run.retarget'({ runId, branch }) {
      const run = requireRun(backend, runId)
      const branches = await readBranches(store, run.repo)
      const tip = branches.tips.get(branch)
      if (!tip) throw new InputError(`${run.repo.root} has no branch "${branch}".`)
      if (!targetsOf(run, branches).includes(branch))
        throw new InputError(`${branch} is this run's own branch, or is built on it.`)
      if (!(await mergeBase(run.repo, tip, run.head)))
        throw new InputError(`${branch} shares no commit with the run.`)
      arrange(backend, runId, 'retarget', ({ base, builtOn, delivery, outlived }) => {
        store.runs.patch(runId, {
          base: { ...base, branch },
          builtOn: builtOn ?? base.branch,
          outlived: outlived.filter(
            (strand) => strand.branch !== branch || !branches.owners.has(branch),
          ),
          outlook: null,
          delivery: delivery?.url ? delivery : null,
        })
        return `Made ${branch} the run's target.`
      })
      await compareRun(backend, runId)
    },
  }
}

/** Checks what the run shows of its delivery against git. */
export async function compareRun(
  tools: Tools<'store' | 'engine'>,
  runId: string,
  branches?: Branches,
): Promise<void> {
  const { store } = tools
  await unlessUnreadable(() => lookAtBranch(tools, runId))
  const before = store.runs.get(runId)?.outlook
  await unlessUnreadable(() => refreshOutlook(store, runId, branches))
  if (store.runs.get(runId)?.outlook === before) return
  store.atomically(() => {
    const summary = store.index.get(runId)
    if (summary) refreshSummary(tools, runId, summary.settled)
  })
}

/** A run whose repository has moved, or is on a disk that is away, is shown as it was last seen. */
const unlessUnreadable = (look: () => Promise<void>): Promise<void> =>
  look().catch((error: unknown) => {
    if (!(error instanceof GitError || error instanceof InputError)) throw error
  })
