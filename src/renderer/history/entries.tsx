import { useVirtualizer } from '@tanstack/react-virtual'
import { useRef, type ReactNode } from 'react'
import type { HistoryEntry } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { formatClock, formatDay } from '../format/time.ts'
import { openTask } from '../state/store.ts'
import { useNow } from '../state/use-now.ts'
import { cx } from '../ui/cx.ts'
import { Sentence } from '../ui/sentence.tsx'

interface EntriesProps {
  entries: HistoryEntry[]
  /** The titles of the tasks, by id. */
  titles: Map<string, string>
}

export function Entries({ entries, titles }: EntriesProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const now = useNow(null)
  const rows = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 40,
    overscan: 10,
  })
  return (
    <div
      ref={scroller}
      role="region"
      aria-label="Audit trail"
      tabIndex={0}
      className="min-h-0 flex-1 overflow-y-auto px-5 -outline-offset-2"
    >
      <ol className="relative mb-5" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, key, start }) => {
          const entry = entries[index]
          const above = entries[index - 1]
          if (!entry) return null
          const day = formatDay(entry.at, now)
          return (
            <li
              key={key}
              ref={rows.measureElement}
              data-index={index}
              className="absolute w-full"
              style={{ top: start }}
            >
              {(!above || formatDay(above.at, now) !== day) && (
                <p className="caption pt-3 pb-1 capitalize">{day}</p>
              )}
              <Entry entry={entry} title={titles.get(entry.taskId ?? '')} />
            </li>
          )
        })}
      </ol>
    </div>
  )
}

function Entry({ entry, title }: { entry: HistoryEntry; title: string | undefined }): ReactNode {
  const { at, actor, kind, text, taskId, changed } = entry
  return (
    <div className="grid grid-cols-[58px_9px_minmax(0,1fr)_auto] gap-x-3">
      <time dateTime={new Date(at).toISOString()} className="pt-[7px] font-mono text-xs text-dim">
        {formatClock(at, { seconds: true })}
      </time>
      <div className="relative mx-auto w-px bg-line">
        <span
          className={cx(
            'absolute top-3 -left-[3px] size-[7px] rounded-full border',
            kind === 'decision' ? 'border-accent bg-accent' : 'border-edge bg-bg',
          )}
        />
      </div>
      <div className="py-1.5 wrap-anywhere">
        <p className={cx('whitespace-pre-wrap', kind === 'decision' && 'font-medium')}>
          {taskId !== null && title !== undefined && (
            <button type="button" className="link mr-2 text-left" onClick={() => openTask(taskId)}>
              {visible(title)}
            </button>
          )}
          {taskId !== null && title === undefined && (
            <span className="mr-2 text-dim">{visible(taskId)}</span>
          )}
          <Sentence text={text} />
        </p>
        {changed.length > 0 && <p className="text-sm text-dim">{visible(changed.join(', '))}</p>}
      </div>
      <span className="pt-[7px] text-sm text-dim">{actor}</span>
    </div>
  )
}
