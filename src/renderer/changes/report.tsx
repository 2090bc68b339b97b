import type { ReactNode } from 'react'
import type { Plan } from '../../shared/plan/schema.ts'
import type { ClosingReport } from '../../shared/views/changes.ts'
import type { RunView } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { Transcript } from '../transcript/transcript.tsx'
import { Button } from '../ui/button.tsx'
import { Empty, ErrorState } from '../ui/states.tsx'
import { Glyph, type GlyphName } from '../ui/status.tsx'
import type { Target } from './use-navigation.ts'
import { PlaceLink } from './place-link.tsx'

/** The model's verdict on a requirement, with the requirement's own text. */
export type Finding = ClosingReport['requirements'][number] & { text: string }

export function findingsOf({ report }: RunView, plan: Plan | null | undefined): Finding[] {
  if (report?.state !== 'ready') return []
  return report.report.requirements.map((finding) => ({
    ...finding,
    text: plan?.requirements.find(({ id }) => id === finding.id)?.text ?? '',
  }))
}

const VERDICTS: Record<Finding['verdict'], { glyph: GlyphName; tone: string }> = {
  met: { glyph: 'done', tone: 'text-done' },
  unmet: { glyph: 'failed', tone: 'text-failed' },
  unverified: { glyph: 'warning', tone: 'text-waiting' },
}

interface ReportProps {
  run: RunView
  findings: Finding[]
  /** False while no report can be asked for. */
  onAsk: (() => void) | false
  onShow: (target: Target) => void
}

export function Report({ run, findings, onAsk, onShow }: ReportProps): ReactNode {
  const { report } = run
  if (!report) {
    return (
      <Empty
        title="No closing report"
        action={onAsk && <Button onClick={onAsk}>Ask for a report</Button>}
      >
        One read-only agent call marks each requirement met, unmet or unverified. It is a model’s
        advice, and uses your quota.
      </Empty>
    )
  }
  if (report.state === 'failed') {
    return (
      <ErrorState
        title="No report was made"
        message={report.message}
        onRetry={onAsk || undefined}
      />
    )
  }
  if (report.state === 'working') {
    const call = run.calls.findLast(({ endedAt }) => endedAt === null)
    return (
      <>
        <p role="status" className="flex items-center gap-1.5 px-4 pt-3">
          <Glyph name="running" />
          An agent is reading the changes
        </p>
        {call && <Transcript call={call} />}
      </>
    )
  }
  return (
    <div
      tabIndex={0}
      className="flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto px-4 py-3 -outline-offset-2"
    >
      <p className="text-sm text-dim">
        <strong className="font-semibold text-text">A model’s advice</strong>, from {report.agent}.
        It can be wrong, and does not change the run’s status.
        {report.head !== run.head && (
          <span className="text-waiting"> The branch has changed since it was written.</span>
        )}
      </p>
      <ul aria-label="Requirements" className="flex flex-col gap-3 wrap-anywhere">
        {findings.map(({ id, text, verdict, note, places }, index) => (
          <li key={index}>
            <p
              className={`flex items-center gap-1.5 text-sm font-medium ${VERDICTS[verdict].tone}`}
            >
              <Glyph name={VERDICTS[verdict].glyph} />
              {visible(id)} {verdict}
            </p>
            <div className="pl-4.5">
              <p>{visible(text)}</p>
              <p className="text-sm text-dim">{visible(note)}</p>
              {places.map((place, at) => (
                <PlaceLink key={at} place={place} onShow={onShow} />
              ))}
            </div>
          </li>
        ))}
      </ul>
      {onAsk && (
        <Button className="self-start" onClick={onAsk}>
          Ask again
        </Button>
      )}
    </div>
  )
}
