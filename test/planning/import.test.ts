import { describe, expect, it } from 'vitest'
import { importPlan } from '../../src/main/planning/import/import-plan.ts'
import { InputError } from '../../src/shared/input-error.ts'
import { planToJson } from '../../src/shared/plan/export.ts'
import { buildGraph } from '../../src/shared/plan/graph.ts'
import { chain, planOf, task, times } from '../shared/plan/plans.ts'
import { scratchFile } from './scratch.ts'

const read = (content: string | Uint8Array, options = {}) =>
  importPlan(scratchFile('tasks', content), options)
const json = (data: unknown) => JSON.stringify(data, null, 2)

const TASK_MASTER = json({
  master: {
    tasks: [
      { id: 1, title: 'Schema', status: 'done', dependencies: [] },
      {
        id: 2,
        title: 'Store',
        description: 'Keep loans.',
        details: 'In SQLite.',
        testStrategy: 'Loans survive',
        status: 'pending',
        dependencies: [1],
        complexity: 9,
        subtasks: [
          { id: 1, title: 'Table', status: 'done' },
          { id: 2, title: 'Queries', dependencies: [1, '2.1'] },
        ],
      },
      { id: '3', title: 'Route', status: 'in-progress', dependencies: ['2.2', 4], details: null },
      { id: 4, title: 'Fax', status: 'cancelled' },
    ],
  },
  reports: { tasks: [{ id: 1, title: 'Overdue report', status: 'pending' }] },
})

const SPEC_KIT = `# Tasks: Lending library

## Phase 1: Setup
- [x] T001 Create the project per plan.md
- [ ] T002 Add Node.js types in package.json

<!--
- [ ] T900 A sample from the template
-->
## Phase 2: Models
- [ ] T003 [P] [US1] Create the Book model in \`src/book.ts\` following docs/model.md
  - [ ] Titles may be in 日本語
- [ ] T004 [P] Create the Loan model in src/loan.ts
- [ ] T004a **[HIGH]** [P] Validate dates in loan.ts

## Phase 3: Routes
- [ ] T005 [P] Add the route in src/route.ts (depends on T001, T002)

\`\`\`
- [ ] T901 An example
\`\`\`
- [x] Tests come first
`

const KIRO = `# Implementation Plan for Loans

- [ ] 1. Build the store
  - [x] 1.1. Define the types
  - [ ] 1.2 Save loans
    - Use one transaction
    - _Requirements: 2.1, 3.4_

  - [ ]* 1.10 Test the store
- [-] 2. Show loans
  - _Requirements: All_
`

describe("Downbeat's JSON", () => {
  it('comes back as it was exported', () => {
    const plan = planOf(chain(3, { writes: ['a.ts'], agent: 'codex' }), {
      title: 'T',
      decisions: ['D'],
    })
    expect(read(planToJson(plan))).toEqual({ plan, assumptions: [] })
  })

  it('needs only ids and titles, and says what it assumed or ignored', () => {
    const { plan, assumptions } = read(
      json({
        tasks: [
          { id: 1, title: 'A', size: 's', owner: 'me' },
          { id: 2, title: 'B', dependsOn: [1], writes: null },
        ],
      }),
    )
    expect(plan.tasks).toMatchObject([
      { id: '1', size: 'S' },
      { id: '2', size: 'M', dependsOn: ['1'] },
    ])
    expect(assumptions.join()).toMatch(/"owner".*Size M.*1 task.*No file.*2 tasks/)
  })
})

describe("Task Master's tasks.json", () => {
  it('leaves out finished and cancelled tasks, and the dependencies on them', () => {
    const { plan, assumptions } = read(TASK_MASTER)
    expect(plan.tasks).toMatchObject([
      {
        id: '2',
        size: 'L',
        dependsOn: [],
        acceptance: ['Loans survive'],
        description: 'Keep loans.\n\nIn SQLite.\n\n- Table (already done)\n- Queries',
      },
      { id: '3', size: 'M', dependsOn: ['2'], acceptance: [] },
    ])
    expect(assumptions.join()).toMatch(
      /tag "master".*1 task marked as done.*1 cancelled.*no field for files/,
    )
  })

  it('keeps finished tasks when asked', () => {
    expect(buildGraph(read(TASK_MASTER, { includeDone: true }).plan).waves).toEqual([
      ['1'],
      ['2'],
      ['3'],
    ])
  })

  it('reads another tag, and a file from before tags', () => {
    expect(read(TASK_MASTER, { tag: 'reports' }).plan.tasks).toMatchObject([
      { title: 'Overdue report' },
    ])
    expect(read(json(JSON.parse(TASK_MASTER).master)).plan).toEqual(read(TASK_MASTER).plan)
  })
})

describe("spec-kit's tasks.md", () => {
  it('runs neighbours marked [P] side by side, unless they share a file or a phase ends', () => {
    const { plan } = read(SPEC_KIT)
    expect(plan.title).toBe('Lending library')
    expect(buildGraph(plan).waves).toEqual([['T002'], ['T003', 'T004'], ['T004a'], ['T005']])
    expect(plan.tasks.map(({ writes }) => writes.join())).toEqual([
      'package.json',
      'src/book.ts',
      'src/loan.ts',
      'src/loan.ts',
      'src/route.ts',
    ])
    expect(plan.tasks[1]?.description).toContain('日本語')
    expect(plan.tasks[4]?.dependsOn).toEqual(['T003', 'T004', 'T004a', 'T002'])
  })
})

describe("Kiro's tasks.md", () => {
  it('chains the innermost items, and takes their numbers under Requirements as requirements', () => {
    const { plan, assumptions } = read(KIRO)
    expect(plan).toMatchObject({
      title: 'Loans',
      tasks: [
        {
          id: '1.2',
          title: 'Save loans',
          dependsOn: [],
          covers: ['2.1', '3.4'],
          description: expect.stringMatching(/Build the store\n\n- Use one/),
        },
        { id: '1.10', dependsOn: ['1.2'] },
        { id: '2', dependsOn: ['1.10'], covers: [] },
      ],
    })
    expect(assumptions.join()).toMatch(
      /1 task marked as done.*each waits for the one before.*optional/,
    )
  })
})

describe.each(Object.entries({ TASK_MASTER, SPEC_KIT, KIRO }))(
  '%s as editors save it',
  (_, text) => {
    it.each(
      Object.entries({
        'CRLF and a BOM': `\uFEFF${text.replaceAll('\n', '\r\n')}`,
        'UTF-16': Buffer.from(`\uFEFF${text}`, 'utf16le'),
        'blank lines and trailing spaces': `\n${text.replaceAll('\n', '  \n\n')}`,
        tabs: text.replace(/^ +/gm, (spaces) => '\t'.repeat(spaces.length / 2)),
        'other bullets': text.replace(
          /- \[(.)\] (?=T?\d)/g,
          (_box, mark) => `* [${mark.toUpperCase()}] `,
        ),
      }),
    )('reads the same with %s', (_name, variant) => {
      const withoutLineNumbers = (content) => json(read(content)).replace(/"Lines? [^:]*:/g, '"')
      expect(withoutLineNumbers(variant)).toEqual(withoutLineNumbers(text))
    })
  },
)

describe('a plan that cannot be used', () => {
  it.each([
    ['is empty', ' \n', {}],
    ['not valid JSON', '{"tasks": [', {}],
    ['no tasks that Downbeat can read', '# Notes\n- [ ] buy milk', {}],
    ['"title" of task number 1 is missing.', json({ tasks: [{ id: 'a' }] }), {}],
    ['Call it "dependsOn"', json({ tasks: [{ ...task('a'), depends_on: [] }] }), {}],
    [
      'a → b → a',
      json({ tasks: [task('a', { dependsOn: ['b'] }), task('b', { dependsOn: ['a'] })] }),
      {},
    ],
    ['depends on "9"', json({ tasks: [{ id: 1, title: 'A', dependencies: [9] }] }), {}],
    ['"master" and "reports"', TASK_MASTER, { tag: 'nope' }],
    ['has no tags', KIRO, { tag: 'master' }],
    ['"size" of task number 1 should be one of S, M, L.', json([{ ...task('a'), size: 'XL' }]), {}],
    ['Every task in the plan is done', '- [x] T001 Done', {}],
    ['limit is 2,000', json({ tasks: chain(2001) }), {}],
    ['limit is 2,000', times(2001, (n) => `- [ ] T${n} [P] Task`).join('\n'), {}],
  ])('is refused with "%s"', (message, content, options) => {
    expect(() => read(content, options)).toThrow(InputError)
    expect(() => read(content, options)).toThrow(message)
    expect(() => read(content, options)).not.toThrow(/--\w|Invalid/)
  })

  it.each([
    ['unrecognised', '# Notes\nBuy milk.', {}],
    ['unrecognised', json({ steps: [] }), {}],
    ['all-done', '- [x] T001 Done', {}],
    ['unknown-tag', TASK_MASTER, { tag: 'nope' }],
    ['untagged', KIRO, { tag: 'master' }],
  ])('is told from a broken file by the fault %s', (fault, content, options) => {
    expect(() => read(content, options)).toThrow(expect.objectContaining({ fault }))
  })
})
