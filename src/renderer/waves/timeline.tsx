import { type ReactNode, useMemo } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import { isAtWork, type TaskView } from '../../shared/views/task.ts'
import { visible } from '../../shared/visible.ts'
import { selectTask } from '../state/store.ts'
import { useNow } from '../state/use-now.ts'
import { cx } from '../ui/cx.ts'
import { Sentence } from '../ui/sentence.tsx'
import { StatusLabel } from '../ui/status.tsx'
import { useListbox } from '../ui/use-listbox.ts'
import { Axis } from './axis.tsx'
import { Bars, Legend } from './bars.tsx'
import { toRows } from './rows.ts'
import { percentAt, scaleOf } from './scale.ts'

/** Title, status and track. The axis and the now line are laid on the same columns. */
const COLUMNS = 'grid grid-cols-[minmax(0,min(30%,260px))_128px_minmax(0,1fr)] gap-x-2 pr-3 pl-5'

export function Timeline({ run, selectedId }: { run: RunView; selectedId: string }): ReactNode {
  const rows = useMemo(() => toRows(run.tasks), [run.tasks])
  const clock = useNow(run.tasks.some(isAtWork) ? 1000 : run.settled ? null : 30_000)
  const { scale, now } = useMemo(() => scaleOf(run, clock), [run, clock])
  const { scroller, height, items, idOf } = useListbox({
    count: rows.length,
    active: rows.findIndex((row) => row.type === 'task' && row.task.id === selectedId),
    heightOf: (index) => (rows[index]?.type === 'wave' ? 27 : 39),
    canRestOn: (index) => rows[index]?.type === 'task',
    onMove(index) {
      const row = rows[index]
      if (row?.type === 'task') selectTask(row.task.id)
    },
  })

  return (
    <>
      <div className={cx(COLUMNS, 'shrink-0 overflow-hidden border-b [scrollbar-gutter:stable]')}>
        <Axis scale={scale} />
      </div>
      <div
        role="listbox"
        aria-label="Tasks"
        className="group min-h-0 flex-1 overflow-y-auto outline-none contain-strict [scrollbar-gutter:stable]"
        {...scroller}
      >
        <div className="relative" style={{ height }}>
          {items.map(({ index, start, size }) => {
            const row = rows[index]
            const style = { top: start, height: size }
            if (row?.type === 'wave') {
              return (
                <div
                  key={row.key}
                  aria-hidden
                  className={cx('absolute inset-x-0 px-5 pt-1.5 caption', index > 0 && 'border-t')}
                  style={style}
                >
                  {row.heading}
                </div>
              )
            }
            return (
              row && (
                <div
                  key={row.key}
                  id={idOf(index)}
                  role="option"
                  aria-selected={row.task.id === selectedId}
                  className={cx(
                    COLUMNS,
                    'absolute inset-x-0 content-center items-center -outline-offset-2 outline-accent select-none hover:bg-panel aria-selected:bg-card aria-selected:shadow-[inset_2px_0_var(--accent)] group-focus-visible:aria-selected:outline-2',
                  )}
                  style={style}
                  onClick={() => selectTask(row.task.id)}
                >
                  <TaskCells task={row.task} />
                  <Bars task={row.task} scale={scale} now={now} forecast={!run.settled} />
                </div>
              )
            )
          })}
          {!run.settled && (
            <div aria-hidden className={cx(COLUMNS, 'pointer-events-none absolute inset-0')}>
              <div className="relative col-start-3">
                <div
                  className="absolute inset-y-0 w-px bg-dim"
                  style={{ left: `${percentAt(scale, now)}%` }}
                />
              </div>
            </div>
          )}
        </div>
      </div>
      <Legend forecast={!run.settled} />
    </>
  )
}

function TaskCells({ task }: { task: TaskView }): ReactNode {
  const title = visible(task.title)
  const why = task.why
  return (
    <>
      <span className="truncate leading-4.5" title={title}>
        {title}
        <span className="sr-only"> in wave {task.wave + 1}</span>
      </span>
      <StatusLabel status={task.status}>{task.label}</StatusLabel>
      {why && (
        <span
          className="col-span-3 row-start-2 truncate text-xs leading-3.5 text-dim"
          title={visible(why)}
        >
          <Sentence text={why} />
        </span>
      )}
    </>
  )
}
