import type { Evidence } from './views/evidence.ts'
import { count } from './wording.ts'

export interface Brief {
  /** Short enough for a card. */
  label: string
  /** lacking: something stands against the task. open: nothing does, but not all is shown. */
  standing: 'shown' | 'open' | 'lacking'
}

/** The one thing about a task's evidence that a person most needs to know. Null while there is none. */
export function evidenceInBrief(evidence: Evidence): Brief | null {
  const { criteria, defects, doubts, accepted, reviewer, reviewFailure, tests } = evidence
  const having = (wanted: string): number =>
    criteria.filter(({ verdict }) => verdict === wanted).length
  if (having('unmet') > 0) return { label: `${having('unmet')} unmet`, standing: 'lacking' }
  if (defects.length > 0) return { label: count(defects.length, 'defect'), standing: 'lacking' }
  if (accepted.length > 0) return { label: 'accepted', standing: 'open' }
  if (doubts.some(({ justified }) => justified === null))
    return { label: 'tests changed', standing: 'open' }
  if (reviewFailure !== null) return { label: 'not reviewed', standing: 'open' }
  if (having('met') === criteria.length && tests !== 'unproven')
    return { label: `${criteria.length}/${criteria.length} met`, standing: 'shown' }
  if (reviewer !== null && having('unverified') > 0)
    return { label: `${having('met')}/${criteria.length} met`, standing: 'open' }
  if (tests === 'none') return null
  return { label: tests, standing: tests === 'proven' ? 'shown' : 'open' }
}
