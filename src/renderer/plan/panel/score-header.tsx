import type { ReactNode } from 'react'
import { Meter } from '../../ui/meter.tsx'
import { Glyph } from '../../ui/status.tsx'
import { TEXT_TONES } from '../../ui/tone.ts'
import type { Review } from '../use-review.ts'

export function ScoreHeader({ review }: { review: Review }): ReactNode {
  const score = review.score.parallelizationScore
  const threshold = review.run.settings.minParallelizationScore
  const passes = score >= threshold
  const tone = passes ? 'done' : 'waiting'
  return (
    <div className="shrink-0 px-4 pt-3 pb-2.5">
      <div role="status" aria-label="Score" className="flex items-center gap-2.5">
        <span className="text-[34px] leading-10 font-bold tabular-nums">{score}</span>
        <span
          className="flex-1 text-sm text-dim"
          title="The share of the possible saving in time that this plan achieves. It says nothing of the plan’s quality."
        >
          <span className="block text-text">Parallelism</span> of 100 · threshold {threshold}
        </span>
        <span className={`flex items-center gap-1 ${TEXT_TONES[tone]}`}>
          <Glyph name={passes ? 'done' : 'warning'} />
          {passes ? 'passes' : 'below'}
        </span>
      </div>
      <div className="relative mt-1.5">
        <Meter label="Parallelism" percent={score} tone={tone} />
        <span
          className="absolute -top-0.5 h-2 w-0.5 -translate-x-1/2 rounded-full bg-text"
          style={{ left: `${threshold}%` }}
        />
      </div>
    </div>
  )
}
