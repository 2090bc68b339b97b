import type { ReactNode } from 'react'
import { coverage } from '../../../shared/plan/coverage.ts'
import { lostPassages } from '../../../shared/plan/passages.ts'
import type { RunView } from '../../../shared/views/run.ts'
import { listInProse } from '../../../shared/wording.ts'
import { Section } from '../../ui/section.tsx'
import type { GlyphName } from '../../ui/status.tsx'
import { Fact, Prose } from '../prose.tsx'
import type { Review } from '../use-review.ts'

type Line = [GlyphName, string]

function baselineLine({ baseline, base, head, approvedAt }: RunView): Line {
  const where =
    approvedAt === null && head !== base.commit
      ? 'the work that it builds on'
      : `\`${base.branch ?? base.commit.slice(0, 7)}\``
  const lines: Record<RunView['baseline']['state'], Line> = {
    passed: ['done', `Checks pass on ${where} before any change`],
    running: ['running', `Checks are running on ${where}`],
    failed: ['failed', `Set-up or checks fail on ${where} before any change`],
    'no-checks': ['warning', 'There are no checks, so tasks land untested'],
  }
  return lines[baseline.state]
}

function linesOf({ run, plan, errors, feedback }: Review): Line[] {
  const { covered, uncovered } = coverage(plan)
  const lines = uncovered.map(({ id, text }): Line => ['warning', `No task covers ${id}: ${text}`])
  if (uncovered.length === 0 && covered.length > 0) {
    lines.push([
      'done',
      covered.length === 1
        ? 'The one requirement is covered'
        : `All ${covered.length} requirements are covered`,
    ])
  }
  const forAll = feedback.constraints.filter(({ taskId }) => taskId === null)
  const globs = new Set([...run.commands.protect, ...forAll.flatMap(({ protect }) => protect)])
  if (globs.size > 0 && !errors.some(({ kind }) => kind === 'protected')) {
    lines.push(['done', `No task writes ${listInProse([...globs].map((glob) => `\`${glob}\``))}`])
  }
  const warnings = run.preflight.filter(({ level }) => level === 'warning' || level === 'error')
  return [...lines, baselineLine(run), ...warnings.map(({ text }): Line => ['warning', text])]
}

function Lines({ title, lines }: { title: string; lines: Line[] }): ReactNode {
  if (lines.length === 0) return null
  return (
    <Section title={title}>
      <ul className="flex flex-col gap-0.5">
        {lines.map(([glyph, text], index) => (
          <Fact key={index} glyph={glyph}>
            <Prose text={text} />
          </Fact>
        ))}
      </ul>
    </Section>
  )
}

export function Checked({ review }: { review: Review }): ReactNode {
  return (
    <>
      <Lines
        title="Lost or reworded from your document"
        lines={lostPassages(review.view.passages, review.plan).map((text) => ['warning', text])}
      />
      <Lines title="Checked" lines={linesOf(review)} />
      <Lines
        title="Assumed in reading your plan"
        lines={review.view.assumptions.map((text): Line => ['info', text])}
      />
    </>
  )
}
