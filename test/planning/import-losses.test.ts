import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { importPlan } from '../../src/main/planning/import/import-plan.ts'
import { namedFiles } from '../../src/main/planning/import/named-files.ts'
import { buildGraph } from '../../src/shared/plan/graph.ts'
import { times } from '../shared/plan/plans.ts'
import { scratchFile } from './scratch.ts'

function read(content, name = 'tasks') {
  const { plan, assumptions } = importPlan(scratchFile(name, content))
  const byId = Object.fromEntries(plan.tasks.map((task) => [task.id, task]))
  return { plan, byId, waves: buildGraph(plan).waves, said: assumptions.join('\n') }
}
const boxes = (...lines) =>
  lines.map((line) => (/^T?\d/.test(line) ? `- [ ] ${line}` : line)).join('\n')
const taskMaster = (...tasks) =>
  JSON.stringify({ master: { tasks: tasks.map((task) => ({ title: 'Work', ...task })) } })
const beads = (...issues) =>
  issues.map((issue) => JSON.stringify({ title: 'Work', status: 'open', ...issue })).join('\n')
const link = (depends_on_id, type = 'blocks') => ({ depends_on_id, type })

describe('a list in Markdown', () => {
  it('keeps a lettered number, and calls OpenSpec by its name', () => {
    const text = boxes('## 1. Print', '- [x] 1.1 Button', '1.1a Shortcut', '1.2 Help page')
    const { plan, waves, said } = read(text, 'openspec/changes/add-print/tasks.md')
    expect(waves).toEqual([['1.1a'], ['1.2']])
    expect(plan).toMatchObject({
      title: 'add-print',
      tasks: [{ description: 'Part of: 1. Print' }, {}],
    })
    expect(said).toContain('OpenSpec')
    expect(read(text).said).not.toContain('Kiro')
  })

  it.each([
    '(depends on T012-T014)',
    '(Depends on T012–014)',
    '(depends on t12 through t14)',
    '(depends on T012 (model), T013 (store) and T014)',
    '(after T012..T014)',
    '(depends only on T012-T014)\n  - T016 will call it',
    '（T012〜T014に依存）',
    '\n  - **Dependencies**:\n    - T012\n    - T013, T014',
    '\n\n## Dependencies\n- Models (T012-T014) before the route (T015)',
    '\n\n```mermaid\nT012 & T013 & T014 --> T015\n```',
  ])('follows the dependency in %j', (words) => {
    const { byId } = read(boxes('T012 [P] A', 'T013 [P] B', 'T014 [P] C', `T015 [P] D ${words}`))
    expect(byId.T015?.dependsOn).toEqual(['T012', 'T013', 'T014'])
  })

  it('finds no dependency where one is denied, or in a duration', () => {
    expect(read(boxes('T1 [P] A', 'T2 [P] B (does not depend on T1)')).waves).toHaveLength(1)
    expect(read(boxes('1.1 (P) A', '1.2 (P) Retry after 1.1 seconds')).waves).toHaveLength(1)
  })

  it.each([
    [['T1 [P] A', 'T2 [P] B, once T1 is merged'], 2],
    [['T1 A, which builds on T2', 'T2 B'], 1],
    [['T1 [P] A', 'T2 [P] B', '', 'T2 builds on T1.'], 4],
    [['1.1 (P) A', '1.2 (P) B', '  - Reuses the parser of task 1.1'], 3],
  ])('names a task that %j mentions in other words', (lines, line) => {
    expect(read(boxes(...lines).replace('- [ ] T2 builds', 'T2 builds')).said).toContain(
      `Line ${line} names another task in words that are not read as a dependency`,
    )
  })

  it.each([
    ['T1 A', 'T2 B, once T1 is merged'],
    ['T1 [P] A', 'T2 [P] B (depends on T1)'],
    ['T1 [P] A (blocks T2)', 'T2 [P] B'],
    ['T1 [P] A', 'T2 [P] B (does not depend on T1)'],
    ['T1 [P] A', 'T2 [P] B, in parallel with T1'],
    ['1.1 (P) A', '1.2 (P) Support TLS 1.1'],
  ])('has nothing to say of %j and %j', (...lines) => {
    expect(read(boxes(...lines)).said).not.toContain('names another task')
  })

  it('moves a task ahead of an earlier one that depends on it', () => {
    const { waves, said } = read(
      boxes('1. A', '  - _Depends: 3_', '2. B', '3. C', '3.1 D', '3.2 E'),
    )
    expect(waves.flat()).toEqual(['3.1', '3.2', '1', '2'])
    expect(said).toContain('Moved 3.1 and 3.2')
  })

  it("follows Kiro's graph of waves", () => {
    const waves = [{ tasks: ['1.1', '3'] }, { tasks: ['1.2', '9'] }]
    const graph = ['## Task Dependency Graph', '```json', JSON.stringify({ waves }, null, 2), '```']
    const list = ['1.1 A', '1.2 B', '2. Checkpoint', '3. C']
    const followed = read(boxes(...list, ...graph))
    expect(followed.waves).toEqual([['1.1', '3'], ['1.2'], ['2']])
    expect(followed.said).toContain('lacks: 9.')
    expect(read(boxes(...list, ...graph.with(2, '{ "waves": ['))).said).toMatch(/^Line 7: /)
  })

  it('covers a whole range of requirements, or says that it cannot', () => {
    const { plan, said } = read(boxes('1. A', '  - _Requirements: 1.1-1.4, 2.9–10, 3.2-4.1_'))
    expect(plan.tasks[0]?.covers.join(' ')).toBe('1.1 1.2 1.3 1.4 2.9 2.10 3.2 4.1')
    expect(said).toMatch(/Line 2 .* only its ends/)
  })

  it('joins tests that are written first to the task that makes them pass', () => {
    const { waves, byId, said } = read(
      boxes(
        '## Phase 3: User Story 1',
        '### Tests',
        '> Write these tests FIRST',
        'T1 [P] Unit test for fines in tests/test_fines.py',
        'T2 [P] Integration test for returns in tests/test_returns.py',
        '### Implementation',
        'T3 [P] Compute fines in src/fines.py (depends on T2)',
        'T4 [P] Add the route in src/route.py',
        '## Phase 4: Polish',
        'T5 More unit tests in tests/test_dates.py',
      ),
    )
    expect(waves).toEqual([['T3'], ['T4'], ['T5']])
    expect(byId.T3?.writes).toEqual(['src/fines.py', 'tests/test_fines.py'])
    expect(byId.T4?.description).toContain('T2 Integration test for returns')
    expect(said).toMatch(/Joined T1 to T3.*\nJoined T2 to T4/)
  })

  it('joins a phase of tests to the next, unless that is done', () => {
    const tests = ['## Tests First (TDD)', 'T1 Contract test for GET /loans', '## Core']
    expect(read(boxes(...tests, 'T2 Model', 'T3 Route')).said).toContain('Joined T1 to T3')
    expect(read(boxes(...tests, '- [x] T2 Route')).waves).toEqual([['T1']])
  })

  it('holds a test until the last of the tasks on its subject, and their neighbours, are done', () => {
    const { waves, said } = read(
      boxes(
        '**Prerequisites**: plan.md, spec.md',
        'T1 Write a failing test in tests/integration/categories_test.rs',
        'T2 [P] Add CategoryService',
        'T3 [P] Add the category commands',
        'T4 Add logging',
      ),
    )
    expect(waves).toEqual([['T2'], ['T3'], ['T4']])
    expect(said).toMatch(/^Joined T1 to T3/)
  })

  it('knows a fence within a fence, wherever in a long list it falls', () => {
    const example = ['````', '```', ...times(300, () => '- [ ] T900 Example'), '````']
    const { plan, said } = read(boxes(...times(190, (n) => `T${n} Work`), ...example, 'T500 Last'))
    expect(plan.tasks).toHaveLength(191)
    expect(said).toContain('Lines 193–492')
  })

  it('makes tasks take turns at a file that is named with no space after it', () => {
    const text = boxes('T1 [P] src/list.tsに印刷を追加', 'T2 [P] src/list.tsに共有を追加')
    expect(read(text).waves).toEqual([['T1'], ['T2']])
  })
})

it.each([
  ['設定をsrc/a.tsとsrc/b.tsに追加（docs/設計.mdを参照）', ['src/a.ts', 'src/b.ts']],
  ['docs/設計.mdを更新、package.jsonにNode.jsを追加', ['docs/設計.md', 'package.json']],
  ['在src/a.py中添加', ['src/a.py']],
  ['src/a.ts에 추가', ['src/a.ts']],
  ['Seed with `seeder --from=db/rows.sql` or `psql -f db/rows.sql`', []],
  ['Seed with seeder --from=db/rows.sql -f db/more.sql', []],
  [
    'Edit `docs/User Guide.md`, `a.ts` and [src/b.ts](../src/b.ts)',
    ['docs/User Guide.md', 'a.ts', 'src/b.ts'],
  ],
  [
    'Fix src/my\\_app/__init__.py:12 and app/(shop)/[id]/page.tsx.',
    ['src/my_app/__init__.py', 'app/(shop)/[id]/page.tsx'],
  ],
])('finds the files that are changed in %s', (sentence, files) => {
  expect(namedFiles(sentence)).toEqual(files)
})

describe('Task Master', () => {
  it("takes a subtask's number as a task when it has no such sibling", () => {
    const subtasks = [
      { id: 1, title: 'Draw', dependencies: [2] },
      { id: 2, title: 'Fill', dependencies: [5, 99] },
    ]
    const { waves, byId, said } = read(taskMaster({ id: 1, subtasks }, { id: 5 }, { id: 2 }))
    expect(waves).toEqual([['5', '2'], ['1']])
    expect(byId[1]?.description).toContain('Draw (after “Fill”)')
    expect(said).toContain('1 on 99')
  })

  it('keeps the order through a cancelled task, with values as people type them', () => {
    const text = taskMaster(
      { id: 1 },
      { id: 2, status: 'Canceled', dependencies: 'Task 1' },
      { id: 3, depends_on: 2 },
    )
    expect(read(text).waves).toEqual([['1'], ['3']])
  })

  it('names a cycle that only the merging of subtasks makes', () => {
    const needing = (other) => [
      { id: 1, title: 'A' },
      { id: 2, title: 'B', dependencies: [other] },
    ]
    const text = taskMaster(
      { id: 1, subtasks: needing('2.1') },
      { id: 2, subtasks: needing('1.1') },
    )
    expect(read(text).said).toContain('close a cycle: 2 on 1.')
  })
})

describe('Beads', () => {
  const ISSUES = beads(
    { id: 'old', status: 'closed' },
    { id: 'store', acceptance_criteria: 'Survives', dependencies: [link('old'), link('far')] },
    { id: 'ui', title: 'Pages', issue_type: 'epic', dependencies: [link('store'), link('list')] },
    { id: 'list', dependencies: [link('ui', 'parent-child')] },
    { id: 'form', dependencies: [link('ui', 'parent-child'), link('list', 'related')] },
    { id: 'help', dependencies: [link('ui')] },
  )

  it('passes the dependencies of an epic, and on it, to its issues', () => {
    const { waves, byId, said } = read(ISSUES)
    expect(waves).toEqual([['store'], ['list', 'form'], ['help']])
    expect(byId).toMatchObject({
      store: { acceptance: ['Survives'] },
      list: { description: 'Part of: Pages' },
    })
    expect(said).toMatch(/heading, not a task: ui.*store on far.*form on list \(related\)/s)
    expect(read(`\uFEFF\r\n${ISSUES.replaceAll('\n', ' \r\n\r\n')}`).waves).toEqual(waves)
    expect(read(beads({ id: 'only' })).waves).toEqual([['only']])
  })

  it.each([
    [`${ISSUES}\n{"id":"cut","ti`, 'Line 7 of the Beads file is not a whole JSON object.'],
    [`<<<<<<< HEAD\n${ISSUES}`, 'Line 1 of the Beads file starts a merge conflict'],
    [`${ISSUES}\n{"id":"a"}`, '"title" is missing.'],
    ['{"level":"info"}\n{"level":"warn"}', 'no tasks that Downbeat can read'],
  ])('says what is wrong with a broken file %#', (text, message) => {
    expect(() => read(text)).toThrow(message)
  })
})

describe('nothing is lost silently', () => {
  const SEEDED = { seed: 15, numRuns: 150 }

  function waitsFor(byId, id, other) {
    const found = new Set(byId[id].dependsOn)
    for (const next of found) for (const further of byId[next].dependsOn) found.add(further)
    return found.has(other)
  }
  const namesLine = (said, line) =>
    [...said.matchAll(/^Lines? ((?:[\d–]+(?:, | and )?)+)/gm)]
      .flatMap(([, list]) => list.split(/, | and /))
      .map((run) => run.split('–').map(Number))
      .some(([from, to = from]) => from <= line && line <= to)

  const anyRow = fc.record({
    form: fc.constantFrom(
      '- [ ] ID',
      '* [ ] **ID**',
      '1. [ ] ID:',
      '-[] ID',
      '• [~] ID',
      '      - [ ] ID',
      '[ ] ID',
      '> - [ ] ID',
      '### [ ] ID',
      '- [ ] Task ID -',
      '- [ ]',
      '- ID',
      '| ID |',
      '- [ ] (ID)',
    ),
    before: fc.constantFrom(
      '',
      '',
      '',
      '\n',
      '## Next\n',
      '---\n',
      '<details>\n',
      '```\n',
      'Prose\n',
    ),
    suffix: fc.constantFrom('', 'a'),
    words: fc.constantFrom('depends on', 'Blocked by', 'after task', 'deps:'),
    // Firm wording points backwards or nowhere, since a cycle is refused aloud.
    needs: fc.option(fc.nat(12), { freq: 2 }),
    parallel: fc.boolean(),
  })

  it.each([
    ['spec-kit', (n) => `T0${n + 10}`],
    ['Kiro and OpenSpec', (n) => `1.${n + 1}`],
  ])('from a list of %s', async (_, numberOf) => {
    await fc.assert(
      fc.property(fc.array(anyRow, { minLength: 1, maxLength: 10 }), (rows) => {
        const ids = rows.map(({ suffix }, at) => numberOf(at) + suffix)
        let text = `- [ ] ${numberOf(50)} First\n`
        const written = rows.map(({ form, before, words, needs, parallel }, at) => {
          const isOpen = needs !== null && (needs < at || (needs > at && words === 'after task'))
          const on = isOpen ? (ids[needs] ?? numberOf(70)) : null
          text += before
          const line = text.split('\n').length
          text += `${form.replace('ID', ids[at])} ${parallel ? '[P] ' : ''}Work<${at}>${on ? ` (${words} ${on})` : ''}\n`
          return { line, on, id: ids[at], mark: `Work<${at}>` }
        })
        const { plan, byId, said } = read(text)
        for (const { line, on, id, mark } of written) {
          if (namesLine(said, line)) continue
          expect(JSON.stringify(plan), text).toContain(mark)
          if (on && byId[id]) expect(waitsFor(byId, id, on), text).toBe(true)
        }
      }),
      SEEDED,
    )
  })

  const anyIssue = fc.record({
    state: fc.constantFrom('open', 'open', 'deferred'),
    needs: fc.array(fc.nat(7), { maxLength: 3 }),
  })

  it.each([
    ['Task Master', (issues) => taskMaster(...issues)],
    [
      "Task Master's subtasks",
      (issues) =>
        taskMaster(
          ...issues.map(({ dependencies, ...task }) => ({
            ...task,
            subtasks: [{ id: 1, title: 'Step', dependencies }],
          })),
        ),
    ],
    [
      'Beads',
      (issues) =>
        beads(
          ...issues.map((issue) => ({
            ...issue,
            dependencies: issue.dependencies.map((id) => link(id)),
          })),
        ),
    ],
  ])('from %s', async (_, write) => {
    await fc.assert(
      fc.property(fc.array(anyIssue, { minLength: 2, maxLength: 8 }), (rows) => {
        const issues = rows.map(({ state, needs }, at) => ({
          id: `${at + 10}`,
          status: at === 0 ? 'open' : state,
          dependencies: needs.filter((other) => other < at).map((other) => `${other + 10}`),
        }))
        const { byId, said } = read(write(issues))
        for (const { id, status, dependencies } of issues) {
          if (status === 'deferred') {
            expect(said).toMatch(new RegExp(`^Left out.*${id}`, 'm'))
            continue
          }
          const needed = new Set(dependencies)
          for (const other of needed)
            for (const next of issues[other - 10].dependencies) needed.add(next)
          for (const other of needed) if (byId[other]) expect(waitsFor(byId, id, other)).toBe(true)
        }
      }),
      SEEDED,
    )
  })
})
