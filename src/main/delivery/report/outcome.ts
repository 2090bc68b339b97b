import {
  type Outcome,
  type ReportView,
  type Verdict,
  WHOLE_SPEC,
} from '../../../shared/views/report.ts'
import { count } from '../../../shared/wording.ts'
import type { Facts } from './facts.ts'
import { type Trace, unmetOf } from './trace.ts'

export function outcomeOf(
  facts: Facts,
  { requirements, tasks }: Trace,
): Pick<Outcome, 'verdict' | 'headline' | 'closing'> {
  const total = (wanted: Verdict): number =>
    requirements.filter(({ verdict }) => verdict === wanted).length
  const open = tasks.flatMap(unmetOf).length
  const verdict =
    total('unmet') + open > 0 ? 'unmet' : total('unverified') > 0 ? 'unverified' : 'met'
  const rest = (['unmet', 'unverified'] as const).flatMap((each) =>
    total(each) > 0 ? `${total(each)} ${each}` : [],
  )
  if (open > 0 && total('unmet') === 0) rest.push(`${count(open, 'finding')} of a review open`)
  const all = count(requirements.length, 'requirement')
  const headline =
    facts.requirements[0] === WHOLE_SPEC
      ? `${WHOLE_SPEC.text} is ${verdict}`
      : total('unverified') === requirements.length && open === 0
        ? `${all}, not verified`
        : [`${total('met')} of ${all} met`, ...rest].join(', ')
  return { verdict, headline, closing: closingOf(facts) }
}

function closingOf({ report, head }: Facts): Outcome['closing'] {
  switch (report?.state) {
    case undefined:
      return {
        state: 'none',
        head: null,
        text: 'No closing report has judged the whole against the spec.',
      }
    case 'working':
      return { state: 'working', head: null, text: 'The closing report is being written.' }
    case 'failed':
      return { state: 'failed', head: null, text: `No closing report was made. ${report.message}` }
    case 'ready': {
      const at = report.head.slice(0, 7)
      const failed = report.failure === undefined ? '' : ` Asking again failed. ${report.failure}`
      return report.head === head
        ? {
            state: 'current',
            head,
            text: `The closing report on ${at} is by ${report.agent}. A model can be wrong.${failed}`,
          }
        : {
            state: 'stale',
            head: report.head,
            text: `The closing report is of an older commit, ${at}, and no longer counts.${failed}`,
          }
    }
  }
}

/** What was looked at and what was not, so that an empty list of concerns is not taken for more than it is. */
export function basisOf({ verify, checks, tasks }: Facts): ReportView['basis'] {
  const changed = tasks.filter(({ state, files }) => state === 'landed' && files.length > 0)
  const share = (part: number, text: string): ReportView['basis'][number] => ({
    holds: part > 0 && part === changed.length,
    text: `${part} of ${count(changed.length, 'landed task')} ${text}`,
  })
  const proven = changed.filter(({ evidence }) => evidence.tests === 'proven').length
  const reviewed = changed.filter(({ evidence }) => evidence.reviewer !== null).length
  if (changed.length === 0) return []
  const unchecked = checks.length > 0 ? [] : [{ holds: false, text: 'The run had no checks.' }]
  if (verify === 'off') {
    const text = 'Verification was off: no task was reviewed, and no test tried without its change.'
    return [...unchecked, { holds: false, text }]
  }
  return [
    ...unchecked,
    share(proven, 'had tests that fail without the change.'),
    verify === 'review'
      ? share(reviewed, 'had an independent review.')
      : { holds: false, text: 'Reviews were off: no task was held against its criteria.' },
  ]
}
