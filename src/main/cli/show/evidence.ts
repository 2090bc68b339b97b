import type { Evidence } from '../../../shared/views/evidence.ts'
import { bullets, type Line, paragraph, section, styled } from './text.ts'

const STYLES = {
  met: 'green',
  unmet: 'red',
  unverified: 'yellow',
  proven: 'green',
  unproven: 'yellow',
  none: 'dim',
} as const

const MARGIN = ' '.repeat(14)

/** A verdict in the margin, with its text and what bears it out beside it. */
function judged(verdict: keyof typeof STYLES, text: string, ...more: string[]): Line[] {
  const [first = '', ...rest] = [text, ...more].flatMap((part) => paragraph(part, MARGIN))
  return [
    [styled(STYLES[verdict], `  ${verdict}`.padEnd(MARGIN.length)), first.trimStart()],
    ...rest,
  ]
}

export function showEvidence(evidence: Evidence): Line[] {
  const { criteria, reviewer, reviewFailure, tests, testsReason, testFiles } = evidence
  return [
    ...section(reviewer ? `Criteria, as ${reviewer} judged them` : 'Criteria, not reviewed', [
      ...criteria.flatMap(({ verdict, text, note, places }) =>
        judged(
          verdict,
          text,
          note,
          ...places.map(({ path, line, quote }) => `${path}:${line}  ${quote}`),
        ),
      ),
      ...paragraph(reviewFailure ?? '', '  '),
    ]),
    ...section(
      'Defects',
      bullets(evidence.defects.map(({ path, line, text }) => `${path}:${line}: ${text}`)),
    ),
    ...section('Its tests', judged(tests, testsReason, ...testFiles)),
    ...section(
      'Changed tests and checks',
      bullets(
        evidence.doubts.map(({ text, justified }) =>
          justified === null ? text : `${text}\nThe reviewer finds it called for. ${justified}`,
        ),
      ),
    ),
    ...section('Accepted by hand', bullets(evidence.accepted)),
    ...section('Declared but not changed', bullets(evidence.untouched)),
  ]
}
