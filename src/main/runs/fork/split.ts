import { InputError } from '../../../shared/input-error.ts'
import type { Plan } from '../../../shared/plan/schema.ts'
import { listInProse, quoteTitle } from '../../../shared/wording.ts'
import type { RunRow } from '../../store/rows/run.ts'
import { isByGit, isUndo } from '../../store/rows/task.ts'
import { waveCountOf } from '../../tasks/graph.ts'
import { hasLanded, isOpen, type Task } from '../../tasks/state.ts'

export interface Split extends Pick<NonNullable<RunRow['fork']>, 'requirements' | 'needs'> {
  /** The earlier waves' tasks that are on the branch. */
  kept: Task[]
  plan: Plan
  /** What the reviewer of the plan would not expect. */
  notes: string[]
}

/** A run's tasks on either side of the start of a wave. */
export function splitAt(run: RunRow, approved: Plan, tasks: readonly Task[], wave: number): Split {
  const waves = waveCountOf(tasks)
  if (wave >= waves)
    throw new InputError(`The run has no wave ${wave + 1}. Its last is wave ${waves}.`)
  const earlier = tasks.filter((row) => row.wave < wave && !isUndo(row))
  const open = run.cancelled ? [] : earlier.filter(isOpen)
  if (open.length > 0)
    throw new InputError(
      `The waves before wave ${wave + 1} are not over: ${titlesOf(open)} may still land. Wait for that, or fork before wave ${Math.min(...open.map((row) => row.wave)) + 1}.`,
    )
  const kept = earlier.filter(hasLanded)
  const keptIds = new Set(kept.map(({ task }) => task.id))

  const planned = new Set(tasks.filter((row) => row.wave >= wave && !isByGit(row)))
  if (planned.size === 0)
    throw new InputError(`From wave ${wave + 1} on, the run has no task for an agent to do.`)
  const missing = earlier.filter((row) => !hasLanded(row) && !isByGit(row))
  for (const row of missing.toSorted((a, b) => b.wave - a.wave))
    if (planned.values().some(({ waitsFor }) => waitsFor.includes(row.task.id))) planned.add(row)
  const rows = tasks.filter((row) => planned.has(row))
  const ids = new Set(rows.map(({ task }) => task.id))

  const inherited = (id: string): string[] =>
    run.fork?.needs.find(({ task }) => task === id)?.on ?? []
  const covers = (list: Task[], id: string): boolean =>
    list.some(({ task }) => task.covers.includes(id))
  const all = [
    ...(run.fork?.requirements ?? []).filter(
      ({ id }) => !approved.requirements.some((one) => one.id === id),
    ),
    ...approved.requirements,
  ]
  const requirements = all.filter(({ id }) => covers(kept, id) && !covers(rows, id))
  const { again = [], out = [] } = Object.groupBy(missing, (row) =>
    planned.has(row) ? 'again' : 'out',
  )
  return {
    kept,
    requirements,
    needs: rows.map(({ task, waitsFor }) => ({
      task: task.id,
      on: waitsFor.filter((id) => keptIds.has(id)),
    })),
    plan: {
      ...approved,
      requirements: all.filter((one) => !requirements.includes(one)),
      tasks: rows.map(({ task }) => ({
        ...task,
        // The original may be a fork itself, whose plan has no edge to a task that it came with.
        dependsOn: [...new Set([...task.dependsOn, ...inherited(task.id)])].filter((id) =>
          ids.has(id),
        ),
      })),
    },
    notes: [
      ...(again.length > 0
        ? [
            `Planned again, since the branch lacks their work and later tasks need it: ${titlesOf(again)}.`,
          ]
        : []),
      ...(out.length > 0 ? [`Left out, as in the original: ${titlesOf(out)}.`] : []),
    ],
  }
}

const titlesOf = (rows: readonly Task[]): string =>
  listInProse(
    rows.map(({ task }) => quoteTitle(task)),
    8,
  )
