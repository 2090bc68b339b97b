import type { ComponentProps, ReactNode } from 'react'
import type { RunSummary } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { formatDuration } from '../format/time.ts'
import { formatTokens } from '../format/tokens.ts'
import { openRun } from '../state/store.ts'
import { Sentence } from '../ui/sentence.tsx'
import { RunGlyph } from '../ui/status.tsx'

export const ROWS = 'divide-y rounded-lg border bg-panel'

interface RunLineProps extends ComponentProps<'li'> {
  run: RunSummary
  text: string
}

/** A run in the overview. The children are its buttons. */
export function RunLine({ run, text, children, ...rest }: RunLineProps): ReactNode {
  const { tokens = 0, tookMs = null } = run.digest ?? {}
  const cost = [
    tookMs !== null && formatDuration(tookMs),
    tokens > 0 && `${formatTokens(tokens)} tokens`,
  ]
  return (
    <li className="flex items-center gap-3 py-2 pr-2.5 pl-3" {...rest}>
      <div className="grid min-w-0 grow grid-cols-[12px_minmax(0,1fr)] items-center gap-x-2">
        <RunGlyph run={run} />
        <p className="flex min-w-0 items-baseline gap-2">
          <button
            type="button"
            className="truncate font-medium hover:underline"
            onClick={() => openRun(run.id, run.attention)}
          >
            {visible(run.title)}
          </button>
          <span className="max-w-40 shrink-0 truncate text-sm text-dim">
            {visible(run.repoName)}
          </span>
        </p>
        <p className="col-start-2 line-clamp-2 text-sm text-dim wrap-anywhere">
          <Sentence text={text} />
        </p>
      </div>
      <span className="shrink-0 text-sm text-dim tabular-nums">
        {cost.filter(Boolean).join(' · ')}
      </span>
      {children && <div className="flex shrink-0 items-center gap-1.5">{children}</div>}
    </li>
  )
}
