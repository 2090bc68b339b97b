import type { ReactNode } from 'react'
import { spendingInWords } from '../../shared/forecast/words.ts'
import type { PlanView } from '../../shared/views/review.ts'
import type { RunView } from '../../shared/views/run.ts'
import type { TaskView } from '../../shared/views/task.ts'
import { rolesInWords } from '../../shared/views/tokens.ts'
import { visible } from '../../shared/visible.ts'
import { count } from '../../shared/wording.ts'
import { formatDuration } from '../format/time.ts'
import { formatTokens } from '../format/tokens.ts'
import { openTask } from '../state/store.ts'
import { useNow } from '../state/use-now.ts'
import { StatusIcon } from '../ui/status.tsx'
import { formatRange, formatsAt } from './forecast-range.ts'
import { Code } from './prose.tsx'

const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0)

const timeSpent = ({ spans }: TaskView): number =>
  sum(spans.map(({ kind, start, end }) => (kind === 'limit' || end === null ? 0 : end - start)))

/** What the plan predicted, beside what the run then did. */
export function Outcome({ run, view }: { run: RunView; view: PlanView }): ReactNode {
  const { tasks, predictedMs, approvedAt, endedAt, spending } = run
  const formats = formatsAt(useNow(null))
  const writes = new Map(view.running?.tasks.map((task) => [task.id, task.writes]))
  const changed = new Set(tasks.flatMap(({ files }) => files))
  const undeclared = new Set(tasks.flatMap((task) => task.undeclared))
  const totals = [
    {
      name: 'Time',
      actual:
        approvedAt !== null && endedAt !== null
          ? formatDuration(endedAt - approvedAt)
          : 'Not finished',
      predicted: predictedMs
        ? `Predicted ${formatRange(predictedMs)}`
        : 'No forecast, for lack of history',
    },
    {
      name: 'Files',
      actual: `${changed.size} changed`,
      predicted: `${count(new Set([...writes.values()].flat()).size, 'path')} planned, ${undeclared.size} unplanned`,
    },
    {
      name: 'Conflicts',
      actual: String(sum(tasks.map(({ conflicts }) => conflicts))),
      predicted: 'None predicted',
    },
    ...(spending ? spendingInWords(spending, endedAt, formats) : []).map((row) => ({
      ...row,
      predicted: `Predicted ${row.predicted}`,
    })),
  ]
  return (
    <div
      role="region"
      aria-label="Predicted against actual"
      className="mt-2 min-h-0 flex-1 overflow-auto px-5 pt-1 pb-5"
    >
      <dl className="grid max-w-4xl grid-cols-3 gap-2">
        {totals.map(({ name, actual, predicted }) => (
          <div key={name} className="rounded-lg border bg-card px-3 py-2.5">
            <dt className="caption">{name}</dt>
            <dd className="text-lg font-semibold">{actual}</dd>
            <dd className="text-sm text-dim">{predicted}</dd>
          </div>
        ))}
      </dl>
      <table className="mt-4 w-full max-w-4xl text-left [&_:is(td,th)]:py-1.5 [&_:is(td,th)]:pr-3 [&_:is(td,th)]:align-baseline">
        <thead className="caption">
          <tr>
            {['Task', 'Size', 'Took', 'Tokens', 'Files / planned', 'Conflicts'].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {tasks.map((task) => (
            <tr key={task.id} className="border-t">
              <th scope="row" className="font-normal">
                <button
                  type="button"
                  className="flex items-baseline gap-1.5 text-left wrap-anywhere hover:text-accent"
                  onClick={() => openTask(task.id)}
                >
                  <StatusIcon status={task.status} label={task.status} />
                  {visible(task.title)}
                </button>
              </th>
              <td className="text-dim">{task.size}</td>
              <td className="whitespace-nowrap tabular-nums">
                {task.spans.length > 0 ? formatDuration(timeSpent(task)) : '–'}
              </td>
              <td className="tabular-nums">
                {rolesInWords(task.tokensByRole, formatTokens) || '–'}
              </td>
              <td>
                {task.files.length}{' '}
                <span className="text-dim">/ {writes.get(task.id)?.length ?? 0}</span>
                {task.undeclared.map((file) => (
                  <p key={file} className="text-sm text-waiting">
                    not planned: <Code>{file}</Code>
                  </p>
                ))}
              </td>
              <td className={task.conflicts > 0 ? 'text-waiting' : 'text-dim'}>{task.conflicts}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
