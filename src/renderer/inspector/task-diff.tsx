import { useMemo, useState, type ReactNode } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import type { TaskView } from '../../shared/views/task.ts'
import { count } from '../../shared/wording.ts'
import { DiffView } from '../changes/diff-view.tsx'
import type { Target } from '../changes/use-navigation.ts'
import { useScope } from '../changes/scope.tsx'
import { useComments } from '../changes/use-comments.ts'
import { useFiles } from '../changes/use-files.ts'
import { visiblePath } from '../changes/visible-path.ts'
import { selectTab } from '../state/store.ts'
import { useQuery } from '../state/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Empty, ErrorState, Loading } from '../ui/states.tsx'
import { Glyph } from '../ui/status.tsx'

interface TaskDiffProps {
  run: RunView
  task: TaskView
  /** Where the diff opens. */
  start: Target | null
}

export function TaskDiff({ run, task, start }: TaskDiffProps): ReactNode {
  const scope = { kind: 'task', taskId: task.id } as const
  const { data: files, error, refetch } = useFiles(run, scope)
  const comments = useComments(run, scope, files)
  const [, setScope] = useScope(run)
  const [chosen, setTarget] = useState<Target | null>(null)
  // The reviewer cited the task's own tree, and other work may have landed under it since.
  const cited = useQuery(
    'diff.cited',
    start?.line ? { runId: run.id, taskId: task.id, path: start.path, line: start.line } : null,
  ).data
  const opening = useMemo(
    () => start && { path: cited?.path ?? start.path, line: cited?.line ?? undefined },
    [cited, start],
  )
  if (error) return <ErrorState message={error} onRetry={refetch} />
  if (!files) return <Loading />
  if (files.length === 0) return <Empty title="No changes">This task has not changed a file.</Empty>

  function enlarge(): void {
    setScope(scope)
    selectTab('changes')
  }
  return (
    <>
      <div className="flex shrink-0 items-center justify-between px-4 py-2">
        <p className="text-sm text-dim">
          {count(files.length, 'file')}
          {task.status !== 'landed' && !task.undone && ' so far'}
        </p>
        <Button size="sm" onClick={enlarge}>
          Open in Changes
        </Button>
      </div>
      {task.undeclared.length > 0 && (
        <p className="flex shrink-0 gap-1.5 px-4 pb-2 text-sm text-waiting wrap-anywhere">
          <Glyph name="warning" className="mt-0.5" />
          <span className="line-clamp-2">
            Not declared in the plan: {task.undeclared.slice(0, 20).map(visiblePath).join(', ')}
          </span>
        </p>
      )}
      <DiffView
        run={run}
        scope={scope}
        files={files}
        comments={comments}
        layout="unified"
        narrow
        target={chosen ?? opening}
        onTarget={setTarget}
      />
    </>
  )
}
