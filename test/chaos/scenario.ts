import { join } from 'node:path'
import type { Rule, Scenario, Step, Turn } from '../../src/main/scripted/scenario.ts'
import type { RunView } from '../../src/shared/views/run.ts'
import { judged } from '../support/review.ts'
import { IGNORED, type Mishap, type Texts } from './mishaps.ts'

export const FILES = {
  'shared.txt': 'nobody\n',
  'notes.md': 'committed\n',
  'deps.lock': 'locked\n',
  '.gitignore': `${IGNORED}.env\n`,
  '.gitattributes': '*.dat filter=fickle\n',
}

export const commandsFor = (mishaps: Mishap[]) => ({
  setup: ['echo yes > installed', ...mishaps.flatMap(({ setup }) => setup ?? [])],
  // One command, because each costs a keeper.
  checks: [
    ['test -e installed && ! grep -q BROKEN *.txt', ...mishaps.flatMap(({ check }) => check ?? [])]
      .map((check) => `(${check})`)
      .join(' && '),
  ],
  copy: ['.env'],
  protect: mishaps.flatMap(({ protect }) => protect ?? []),
})

const task = (id: string, dependsOn: string[] = [], writes = [`${id}.txt`]) => ({
  id,
  title: `Task ${id}`,
  writes,
  dependsOn,
})

function planFor(mishaps: Mishap[]) {
  const tasks = [task('limited'), task('broken', ['limited']), task('side-1'), task('side-2')]
  const ids = () => tasks.map(({ id }) => id)
  const add = (some: Mishap[], after: () => string[]) => {
    for (const { id, writes } of some) tasks.push(task(id, after(), writes))
  }
  add(
    mishaps.filter(({ alone, held }) => !alone && !held),
    () => [],
  )
  add(
    mishaps.filter(({ alone }) => alone),
    ids,
  )
  const landing = ids()
  add(
    mishaps.filter(({ held }) => held),
    () => landing,
  )
  return { title: 'Chaos', tasks }
}

// Appending makes a call that is played twice show in the tree.
const add = (content: string): Step => ({ append: '{{task}}.txt', content: `${content}\n` })
const rule = (name: string, heading: string, turn: Turn, includes?: string[]): Rule => ({
  name,
  match: { heading: `# ${heading}`, includes },
  turns: [turn],
})

/** Every run has a plan, a limit in mid-task, a dependency, a failing check with its repair, a conflict, and reviews. */
export const scenarioIn = (folder: string, mishaps: Mishap[]): Scenario => ({
  rules: [
    rule('plan', 'Plan the work', { end: { answer: planFor(mishaps) } }),
    rule('judge', 'Review task', judged(['met'], {}, 'notes.md')),
    rule('judge', 'Closing report', { end: { answer: { requirements: [] } } }),
    rule('hit the limit', 'Task limited', {
      steps: [add('before')],
      end: { limit: { resetsIn: 1 } },
    }),
    rule('go on after the limit', 'Continue task limited', { steps: [add('after')] }),
    rule('break the check', 'Task broken', { steps: [add('BROKEN')] }),
    rule('mend the check', 'Repair task broken', {
      steps: [{ edit: 'broken.txt', old: 'BROKEN', new: 'mended' }, add('repaired')],
    }),
    // Each side waits for the other to have begun, so that whichever lands second conflicts.
    rule('take a side', 'Task side-', {
      steps: [
        add('side'),
        { write: 'shared.txt', content: '{{task}}\n' },
        { write: join(folder, '{{task}}'), content: '' },
        { waitFor: join(folder, 'side-1') },
        { waitFor: join(folder, 'side-2') },
      ],
    }),
    rule('resolve the conflict', 'Repair task side-', {
      steps: [{ write: 'shared.txt', content: 'both\n' }],
    }),
    ...mishaps.flatMap(({ id, steps, repair }) => [
      rule(id, `Task ${id}:`, { steps }),
      ...(repair
        ? [rule(`repair ${id}`, `Repair task ${id}:`, { steps: repair.steps }, [repair.told])]
        : []),
    ]),
  ],
})

/** The rules that a run plays, however often it is killed. */
export const callsFor = (mishaps: Mishap[]): string[] => [
  'plan',
  'hit the limit',
  'go on after the limit',
  'break the check',
  'mend the check',
  'take a side',
  'take a side',
  'resolve the conflict',
  ...mishaps.flatMap(({ id, repair }) => (repair ? [id, `repair ${id}`] : [id])),
]

/** The tree that it ends with. */
export const treeFor = (mishaps: Mishap[]): Texts => ({
  ...FILES,
  'limited.txt': 'before\nafter\n',
  'broken.txt': 'mended\nrepaired\n',
  'side-1.txt': 'side\n',
  'side-2.txt': 'side\n',
  'shared.txt': 'both\n',
  ...Object.fromEntries(mishaps.flatMap(({ lands }) => Object.entries(lands))),
})

/** What was under way. Tasks run side by side, so it may be several things. */
export function phasesOf(run: RunView | null): string[] {
  if (!run) return ['starting']
  if (run.status === 'planning' || run.status === 'review') return [run.status]
  const phases = run.tasks.flatMap(({ id, status, label, why }) => {
    if (status === 'repairing') return id.startsWith('side-') ? 'conflict' : 'repair'
    if (status === 'running') return label === 'preparing' ? 'preparing' : 'implementing'
    if (status === 'queued') return why?.includes('Task limited') ? 'dependency' : []
    return status === 'landed' ? [] : status
  })
  return phases.length > 0 ? [...new Set(phases)] : ['between tasks or tidying']
}
