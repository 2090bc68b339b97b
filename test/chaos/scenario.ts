import { join } from 'node:path'
import type { Rule, Scenario, Step, Turn } from '../../src/main/scripted/scenario.ts'
import type { RunView } from '../../src/shared/views/run.ts'

export const FILES = { 'shared.txt': 'nobody\n', '.gitignore': 'installed\n' }

export const COMMANDS = {
  setup: ['echo yes > installed'],
  checks: ['test -e installed && ! grep -q BROKEN *.txt'],
}

const task = (id: string, ...dependsOn: string[]) => ({
  id,
  title: `Task ${id}`,
  writes: [`${id}.txt`],
  dependsOn,
})

const PLAN = {
  title: 'Chaos',
  tasks: [task('limited'), task('broken', 'limited'), task('side-1'), task('side-2')],
}

// Appending makes a call that is played twice show in the tree.
const add = (content: string): Step => ({ append: '{{task}}.txt', content: `${content}\n` })
const rule = (name: string, heading: string, turn: Turn): Rule => ({
  name,
  match: { heading: `# ${heading}` },
  turns: [turn],
})

/** A plan, a limit in mid-task, a dependency, a failing check with its repair, and a conflict. */
export const scenarioIn = (folder: string): Scenario => ({
  rules: [
    rule('plan', 'Plan the work', { end: { answer: PLAN } }),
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
  ],
})

/** What was under way. Tasks run side by side, so it may be several things. */
export function phasesOf(run: RunView | null): string[] {
  if (!run) return ['starting']
  if (run.status === 'planning' || run.status === 'review') return [run.status]
  const phases = run.tasks.flatMap(({ id, status, label, why }) => {
    if (status === 'repairing') return id === 'broken' ? 'repair' : 'conflict'
    if (status === 'running') return label === 'preparing' ? 'preparing' : 'implementing'
    if (status === 'queued') return why?.includes('Task limited') ? 'dependency' : []
    return status === 'landed' ? [] : status
  })
  return phases.length > 0 ? [...new Set(phases)] : ['between tasks or tidying']
}
