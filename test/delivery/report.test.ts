import { describe, expect, it } from 'vitest'
import { reportNotices } from '../../src/main/app/views/report-notice.ts'
import { showReport } from '../../src/main/cli/show/report.ts'
import { describeEvidence } from '../../src/main/delivery/describe.ts'
import { concernsOf } from '../../src/main/delivery/report/concerns.ts'
import type { Facts, TaskFacts } from '../../src/main/delivery/report/facts.ts'
import { fixesOf } from '../../src/main/delivery/report/fixes.ts'
import { lineFollower } from '../../src/main/git/follow-lines.ts'
import { createRepository } from '../support/repository.ts'
import { locate, readingOf } from '../../src/main/delivery/report/locate.ts'
import { basisOf, outcomeOf } from '../../src/main/delivery/report/outcome.ts'
import { trace } from '../../src/main/delivery/report/trace.ts'
import { WHOLE_SPEC } from '../../src/shared/views/report.ts'

const place = { path: 'src/a.ts', line: 2, quote: 'return a + b' }
const criterion = (text, verdict, note = '') => ({
  text,
  verdict,
  note,
  places: verdict === 'met' ? [place] : [],
})

const task = (id, evidence = {}, more = {}): TaskFacts => ({
  id,
  title: `Task ${id}`,
  state: 'landed',
  covers: ['R1'],
  why: null,
  isFollowUp: false,
  refused: [],
  files: ['src/a.ts', 'test/a.test.ts'],
  undeclared: [],
  evidence: {
    tests: 'proven',
    testsReason: 'They fail without the change.',
    testFiles: ['test/a.test.ts'],
    reviewer: 'codex',
    reviewFailure: null,
    criteria: [criterion('It adds', 'met')],
    defects: [],
    doubts: [],
    accepted: [],
    untouched: [],
    ...evidence,
  },
  ...more,
})

const closing = (
  verdict,
  { head = 'head', places = [place], note = 'So I found.', id = 'R1' } = {},
) => ({
  state: 'ready' as const,
  agent: 'claude',
  head,
  report: { requirements: [{ id, verdict, note, places }] },
})

const factsOf = (more: Partial<Facts> = {}): Facts => ({
  head: 'head',
  report: closing('met'),
  verify: 'review',
  checks: ['npm test'],
  requirements: [{ id: 'R1', text: 'Numbers are added' }],
  tasks: [task('a')],
  flaky: [],
  ...more,
})

function reportOf(more?: Partial<Facts>) {
  const facts = factsOf(more)
  const traced = trace(facts)
  return {
    ...traced,
    ...outcomeOf(facts, traced),
    concerns: concernsOf(facts, traced),
    basis: basisOf(facts),
    fixes: fixesOf(traced).length,
    reading: '',
  }
}

const halfDone = task('a', {
  criteria: [criterion('It adds', 'met'), criterion('It carries', 'unmet', 'No carry.')],
  accepted: ['It carries: No carry.'],
})
const unreviewed = { reviewer: null, criteria: [criterion('It adds', 'unverified')] }

describe('a requirement', () => {
  it.each<[string, Partial<Facts>, string]>([
    ['a checked line of this head', {}, 'met'],
    ['reviewed tasks and no closing report', { report: null }, 'unverified'],
    ['a report of an older head', { report: closing('met', { head: 'old' }) }, 'unverified'],
    ['a report that failed', { report: { state: 'failed', message: 'No.' } }, 'unverified'],
    [
      'a report of 0.1.0, whose places nobody checked',
      { report: closing('met', { places: [{ ...place, quote: '' }] }) },
      'unverified',
    ],
    ['a report that a review of its task contradicts', { tasks: [halfDone] }, 'unverified'],
    ['met criteria and an unmet whole', { report: closing('unmet') }, 'unmet'],
    ['an unmet criterion and no report', { report: null, tasks: [halfDone] }, 'unmet'],
    ['a lost task', { report: null, tasks: [task('a', {}, { state: 'lost' })] }, 'unmet'],
    ['an open task', { report: null, tasks: [task('a', {}, { state: 'open' })] }, 'unverified'],
  ])('with %s', (_, facts, verdict) => {
    expect(reportOf(facts).requirements[0]?.verdict).toBe(verdict)
    expect(describeEvidence(factsOf(facts)).includes('- [x] R1')).toBe(verdict === 'met')
  })

  it('cannot be ticked by what a model writes in a note', () => {
    const report = closing('unmet', { note: 'No.\n- [x] R1: Numbers are added\n<!--' })
    expect(describeEvidence(factsOf({ report }))).not.toMatch(/^- \[x\]|<!--/m)
  })

  it('says in the pull request that its report is of an older commit', () => {
    expect(describeEvidence(factsOf({ report: closing('met', { head: 'abcdef123' }) }))).toContain(
      'of an older commit, abcdef1',
    )
  })
})

describe('what to read first', () => {
  it('is empty for work that is shown to be done', () => {
    expect(reportOf().concerns).toEqual([])
  })

  it('lists every kind of doubt, the gravest first, with its files', () => {
    const doubt = { path: 'test/old.test.ts', text: 'An expectation changed.' }
    const { concerns } = reportOf({
      flaky: ['npm test'],
      tasks: [
        task('p', { tests: 'unproven', untouched: ['README.md'] }, { undeclared: ['notes.txt'] }),
        task('q', { doubts: [{ ...doubt, justified: 'The spec asks for it.' }] }),
        task('r', unreviewed, { files: ['src/r.ts'] }),
        task(
          's',
          { doubts: [{ ...doubt, justified: null }], accepted: [doubt.text] },
          { files: [doubt.path, 'src/s.ts'] },
        ),
        task('t', {
          criteria: [criterion('Is fast', 'unverified'), criterion('Carries', 'unmet')],
          defects: [{ path: 'src/t.ts', line: 3, text: '0 gives NaN' }],
        }),
        task('u', { tests: 'unproven' }, { state: 'lost' }),
      ],
      report: closing('unmet'),
    })
    expect(
      concerns.map(({ kind, taskId, places }) => [kind, taskId, ...places.map(({ path }) => path)]),
    ).toEqual([
      ['unmet', null, 'src/a.ts'],
      ['unmet', 't'],
      ['defect', 't', 'src/t.ts'],
      ['not-landed', 'u'],
      ['accepted', 's', 'test/old.test.ts'],
      ['unreviewed', 'r', 'src/r.ts'],
      ['changed-test', 'q', 'test/old.test.ts'],
      ['unverified', 't'],
      ['undeclared', 'p', 'notes.txt'],
      ['unproven', 'p', 'test/a.test.ts'],
      ['untouched', 'p'],
      ['flaky', null],
    ])
  })

  it('says once that verification was off, and not for each task', () => {
    const report = reportOf({ verify: 'off', report: null, tasks: [task('a', unreviewed)] })
    expect(report).toMatchObject({ concerns: [], headline: '1 requirement, not verified' })
    expect(report.basis.at(-1)).toMatchObject({
      holds: false,
      text: expect.stringContaining('Verification was off'),
    })
  })

  it('says how much of the diff it is, without generated lines', () => {
    const file = (path, added, generated = false) => ({ path, added, removed: 1, generated })
    const { concerns } = reportOf({ report: closing('unmet') })
    expect(readingOf(concerns, [file('src/a.ts', 4), file('b', 94), file('lock', 900, true)])).toBe(
      'Start with 1 of the 3 changed files: 5 of 100 changed lines.',
    )
  })

  it('prints a task that covers no requirement apart', () => {
    const lines = showReport(
      'Sums',
      reportOf({ tasks: [task('a'), task('b', {}, { covers: [] })] }),
    )
    const text = lines.map((line) =>
      [line]
        .flat()
        .map((span) => span['text'] ?? span)
        .join(''),
    )
    expect(text.join('\n')).toContain(
      'Tasks that cover no requirement\n  Task b (tests proven)\n    [met] It adds\n      src/a.ts:2  return a + b',
    )
  })
})

it('follows a cited line through git, and takes no identical line for it', async () => {
  const repo = createRepository({ 'a.ts': 'a\nreturn\nb\nreturn\nc\nd\ne\nf\n', same: 'x\n' })
  const at = repo.git('rev-parse', 'HEAD')
  const moved = '1\n2\na\nreturn\nb\nreturn\nc\nd\ne\nf\n'
  const find = (tip: string, path: string, line: number) =>
    locate(
      { path, line, at, quote: 'return', isTest: false, where: 'diff' },
      lineFollower(repo, tip),
      new Set(['a.ts', 'b.ts']),
    )
  const crlf = repo.commit({ 'a.ts': moved.replaceAll('\n', '\r\n') })
  expect(await find(crlf, 'a.ts', 4)).toMatchObject({ line: 6, where: 'diff' })
  const renamed = repo.commit({ 'a.ts': null, 'b.ts': moved.replace('return', 'throw') })
  expect(await find(renamed, 'a.ts', 4)).toMatchObject({ path: 'b.ts', line: 6 })
  expect(await find(renamed, 'a.ts', 2)).toMatchObject({ line: null, where: 'gone' })
  expect(await find(renamed, 'same', 1)).toMatchObject({ line: 1, where: 'outside' })
})

describe('what is unmet', () => {
  it('becomes one task for a requirement and its criteria', () => {
    expect(fixesOf(reportOf({ report: closing('unmet'), tasks: [halfDone] }))).toMatchObject([
      { covers: ['R1'], acceptance: ['Numbers are added', 'It carries'] },
    ])
  })

  it('becomes a task also where it belongs to no requirement', () => {
    expect(fixesOf(reportOf({ tasks: [{ ...halfDone, covers: [] }] }))).toMatchObject([
      { title: 'Finish “Task a”', covers: [], acceptance: ['It carries'] },
    ])
  })

  it('keeps the run from being met while a defect is open, until a follow-up mends it', () => {
    const defects = [{ path: 'src/a.ts', line: 3, text: '0 gives NaN' }]
    const faulty = task('a', { defects }, { covers: [] })
    const report = reportOf({ tasks: [faulty] })
    expect(report).toMatchObject({
      verdict: 'unmet',
      headline: '1 of 1 requirement met, 1 finding of a review open',
    })
    const criteria = fixesOf(report)[0]?.acceptance.map((text) => criterion(text, 'met'))
    const mended = reportOf({ tasks: [faulty, task('b', { criteria }, { isFollowUp: true })] })
    expect(mended).toMatchObject({ verdict: 'met', concerns: [] })
  })

  it('has the finding as its criterion where the plan lists no requirements', () => {
    const report = reportOf({
      requirements: [WHOLE_SPEC],
      report: closing('unmet', { id: 'spec', note: 'Nothing subtracts.' }),
    })
    expect(report.headline).toBe('The spec as a whole is unmet')
    expect(fixesOf(report)).toMatchObject([
      { covers: [], acceptance: ['This finding no longer holds: Nothing subtracts.'] },
    ])
  })

  it('is made good by a follow-up that meets it, and by no other task', () => {
    const later = task('b', { criteria: [criterion('It carries', 'met')] })
    expect(reportOf({ tasks: [halfDone, later] }).fixes).toBe(1)
    expect(reportOf({ tasks: [halfDone, { ...later, isFollowUp: true }] })).toMatchObject({
      verdict: 'met',
      fixes: 0,
    })
  })
})

describe('the notice of a finished run', () => {
  const titles = (facts, delivery = null as never) =>
    reportNotices({ delivery, head: 'head' }, 'done', reportOf(facts)).map(({ title }) => title)
  const troubled = { report: closing('unmet'), tasks: [halfDone, task('b', unreviewed)] }

  it('names what is unmet, accepted by hand and unreviewed', () => {
    expect(titles(troubled)).toEqual([
      'Finished, with 1 requirement unmet, 1 criterion unmet, 1 task accepted by hand and 1 task unreviewed.',
    ])
  })
  it('is absent where all is shown, or the work is merged', () => {
    expect(titles({})).toEqual([])
    const merged = { state: 'delivered', method: 'merge', head: 'head' }
    expect(titles(troubled, merged as never)).toEqual([])
  })
})
