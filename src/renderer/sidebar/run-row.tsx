import { memo, useEffect, useRef, type ReactNode } from 'react'
import type { RunSummary } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { formatDay } from '../format/time.ts'
import { openRun, useConsole } from '../state/store.ts'
import { useNow } from '../state/use-now.ts'
import { RunGlyph } from '../ui/status.tsx'

export const RunRow = memo(function RunRow({ run }: { run: RunSummary }): ReactNode {
  const selected = useConsole((state) => state.runId === run.id)
  const now = useNow(null)
  const row = useRef<HTMLButtonElement>(null)
  useEffect(() => {
    if (selected) row.current?.scrollIntoView({ block: 'nearest' })
  }, [selected])

  // "3 tasks landed" would not say why the run is under Needs you.
  const line = (run.endedAt !== null && run.digest?.need?.replace(/\.$/, '')) || run.headline
  const day = run.endedAt === null ? '' : ` · ${formatDay(run.endedAt, Math.max(now, run.endedAt))}`
  return (
    <li>
      <button
        ref={row}
        type="button"
        data-run
        aria-current={selected}
        tabIndex={selected ? 0 : -1}
        title={visible(`${run.title}\n${run.repoName} · ${line}`)}
        className="grid w-full grid-cols-[12px_1fr] items-center gap-x-1.5 rounded-lg border border-transparent px-2 py-1.5 text-left -outline-offset-1 select-none hover:bg-card/60 aria-[current=true]:border-line aria-[current=true]:bg-card"
        onClick={() => openRun(run.id, run.attention)}
      >
        <RunGlyph run={run} />
        <span className="truncate">{visible(run.title)}</span>
        <span className="col-start-2 truncate text-xs text-dim">{visible(line) + day}</span>
      </button>
    </li>
  )
})
