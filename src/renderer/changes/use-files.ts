import { useMemo } from 'react'
import type { ChangedFile, DiffScope } from '../../shared/views/changes.ts'
import type { RunView } from '../../shared/views/run.ts'
import { useNow } from '../state/use-now.ts'
import { useQuery, type Query } from '../state/use-query.ts'
import { useReturns } from '../state/use-returns.ts'
import { inTreeOrder } from './tree.ts'

/** An agent's edits raise no update, so the diff of a task whose agent is at work is asked again. */
const WORKING_MS = 3000

export function useFiles(run: RunView, scope: DiffScope, tip = run.head): Query<ChangedFile[]> {
  const task = run.tasks.find(({ id }) => scope.kind === 'task' && id === scope.taskId)
  const editing =
    task?.status === 'running' || task?.status === 'repairing' || task?.hold?.kind === 'taken-over'
  const now = useNow(editing ? WORKING_MS : null)
  const returns = useReturns()
  const version = task
    ? `${task.status} ${task.spans.length} ${editing && now} ${returns}`
    : `${run.head} ${tip} ${run.outlook?.from} ${run.outlook?.state}`
  const query = useQuery('diff.files', { runId: run.id, scope }, version)
  const data = useMemo(() => query.data && inTreeOrder(query.data), [query.data])
  return { ...query, data }
}

/** Changes when the diff does. All the files of one diff have the same two ends. */
export const versionOf = (files: ChangedFile[] | undefined): string =>
  `${files?.[0]?.from}..${files?.[0]?.to}`
