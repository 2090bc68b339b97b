import { expect, it } from 'vitest'
import { evidenceInBrief } from '../../src/shared/evidence-in-brief.ts'
import type { Evidence } from '../../src/shared/views/evidence.ts'

const judged = (...verdicts: Evidence['criteria'][number]['verdict'][]) => ({
  criteria: verdicts.map((verdict) => ({ text: '', verdict, note: '', places: [] })),
})
const unreviewed = { ...judged('unverified'), reviewer: null }
const doubt = { path: 'a.test.js', text: '' }
const sound: Evidence = {
  ...judged('met', 'met'),
  tests: 'proven',
  testsReason: '',
  testFiles: [],
  reviewer: 'codex',
  reviewFailure: null,
  defects: [],
  doubts: [],
  accepted: [],
  untouched: [],
}

it.each<[string | undefined, string | undefined, Partial<Evidence>]>([
  ['2/2 met', 'shown', {}],
  ['2/2 met', 'shown', { doubts: [{ ...doubt, justified: 'Asked for.' }] }],
  ['1/2 met', 'open', judged('met', 'unverified')],
  ['1 unmet', 'lacking', { ...judged('met', 'unmet'), accepted: ['It is not met.'] }],
  ['1 defect', 'lacking', { defects: [{ ...doubt, line: 1 }] }],
  ['accepted', 'open', { accepted: ['A test was removed.'] }],
  ['tests changed', 'open', { doubts: [{ ...doubt, justified: null }] }],
  ['unproven', 'open', { tests: 'unproven' }],
  ['not reviewed', 'open', { ...unreviewed, reviewFailure: 'No answer.' }],
  ['proven', 'shown', unreviewed],
  [undefined, undefined, { ...unreviewed, tests: 'none' }],
])('says %s, which is %s', (label, standing, evidence) => {
  const brief = evidenceInBrief({ ...sound, ...evidence })
  expect([brief?.label, brief?.standing]).toEqual([label, standing])
})
