import type { ReactNode } from 'react'
import { type ReportView, WHOLE_SPEC } from '../../shared/views/report.ts'
import type { RunView } from '../../shared/views/run.ts'
import { count } from '../../shared/wording.ts'
import { useAction } from '../actions/use-action.ts'
import { Delivery } from '../changes/delivery.tsx'
import { Fact } from '../plan/prose.tsx'
import { useCommand } from '../state/use-command.ts'
import { Transcript } from '../transcript/transcript.tsx'
import { Button } from '../ui/button.tsx'
import { cx } from '../ui/cx.ts'
import { Section } from '../ui/section.tsx'
import { Sentence } from '../ui/sentence.tsx'
import { Glyph, type GlyphName } from '../ui/status.tsx'
import { VERDICTS } from './labels.tsx'
import { useAskForReport } from './use-report.ts'

const CLOSING: Record<ReportView['closing']['state'], GlyphName> = {
  none: 'warning',
  working: 'running',
  failed: 'failed',
  stale: 'warning',
  current: 'info',
}

/** The verdict, what it rests on, and what can be done with the branch. */
export function VerdictPanel({ run, report }: { run: RunView; report: ReportView }): ReactNode {
  const { basis, closing, fixes } = report
  const ask = useAskForReport(run)
  const [sendFix, fixing] = useCommand('run.fix')
  const fix = (): void => void sendFix({ runId: run.id })
  useAction('changes.fix', fixes > 0 && fix)
  const call = closing.state === 'working' && run.calls.findLast(({ endedAt }) => endedAt === null)
  return (
    <section aria-label="Verdict" className="flex min-h-0 flex-1 flex-col">
      <div className={cx('flex min-h-0 flex-col gap-5 overflow-y-auto p-4', !call && 'flex-1')}>
        <Tally report={report} />
        <Section title="What this rests on">
          <ul className="flex flex-col gap-1">
            {basis.map(({ holds, text }) => (
              <Fact key={text} glyph={holds ? 'done' : 'info'}>
                {text}
              </Fact>
            ))}
            <Fact glyph={CLOSING[closing.state]}>
              <Sentence text={closing.text} />
            </Fact>
          </ul>
          {ask && (
            <div className="mt-1 flex items-center gap-2">
              <Button size="sm" onClick={ask}>
                {closing.state === 'none' ? 'Ask for a closing report' : 'Ask again'}
              </Button>
              <span className="text-sm text-dim">One read-only agent call</span>
            </div>
          )}
        </Section>
      </div>
      {call && <Transcript call={call} />}
      <div className="flex shrink-0 flex-col gap-2 border-t p-4 pt-3">
        {fixes > 0 && (
          <Button variant="primary" disabled={fixing} onClick={fix}>
            Turn what is unmet into {count(fixes, 'task')}
          </Button>
        )}
        <Delivery run={run} />
      </div>
    </section>
  )
}

function Tally({ report: { requirements, verdict, headline } }: { report: ReportView }): ReactNode {
  const groups = Map.groupBy(requirements, (requirement) => requirement.verdict)
  const parts = (['met', 'unverified', 'unmet'] as const).flatMap((name) => {
    const size = groups.get(name)?.length
    return size ? { name, size, ...VERDICTS[name] } : []
  })
  const isCounted =
    requirements[0]?.text !== WHOLE_SPEC.text && (verdict !== 'unverified' || parts.length > 1)
  return (
    <div className="flex flex-col gap-2">
      {isCounted ? (
        <p className="flex items-baseline gap-2 text-dim">
          <span className="text-[32px] leading-8 font-semibold text-text tabular-nums">
            {groups.get('met')?.length ?? 0}
          </span>{' '}
          of {count(requirements.length, 'requirement')} met
        </p>
      ) : (
        <p className="text-lg leading-8 font-semibold">{headline}</p>
      )}
      <div aria-hidden className="flex h-1 gap-0.5 overflow-hidden rounded-full">
        {parts.map(({ name, size, fill }) => (
          <div key={name} className={fill} style={{ flexGrow: size }} />
        ))}
      </div>
      {isCounted && parts.length > 1 && (
        <p className="flex gap-3 text-sm">
          {parts.map(({ name, size, glyph, text }) => (
            <span key={name} className={cx('flex items-center gap-1', text)}>
              <Glyph name={glyph} />
              {size} {name}
            </span>
          ))}
        </p>
      )}
    </div>
  )
}
