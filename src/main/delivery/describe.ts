import { bullets, code, paragraphs, section } from '../../shared/markdown.ts'
import { passOf } from '../checks/cache.ts'
import { approvedPlan, conductorState } from '../planning/conductor-state.ts'
import type { RunRow } from '../store/rows/run.ts'
import { mergeOf } from '../store/rows/task.ts'
import type { Tools } from '../store/tools.ts'
import { tasksOf } from '../tasks/rows.ts'
import { hasLanded } from '../tasks/state.ts'

export function commitMessage(
  tools: Tools<'store' | 'engine'>,
  run: RunRow,
  method: 'merge' | 'squash',
): string {
  const landed = tasksOf(tools.store, run.id).filter((task) => hasLanded(task) && !mergeOf(task))
  return paragraphs(
    method === 'merge' ? `Merge ${run.branch}: ${run.title}` : run.title,
    approvedPlan(conductorState(tools, run.id)).summary,
    bullets(landed.map(({ task }) => task.title)),
  )
}

export function pullRequestBody(
  tools: Tools<'store' | 'engine'>,
  run: RunRow,
  tree: string,
): string {
  const { store } = tools
  const { summary, requirements } = approvedPlan(conductorState(tools, run.id))
  const tasks = tasksOf(store, run.id)
  const box = (ticked: boolean, text: string): string => `[${ticked ? 'x' : ' '}] ${text}`
  const isCovered = (id: string): boolean => {
    const covering = tasks.filter(({ task }) => task.covers.includes(id))
    return covering.length > 0 && covering.every(hasLanded)
  }
  const { checks } = run.commands
  const flaky = new Set(
    store.checks.of(run.id).flatMap(({ result, command }) => (result === 'flaky' ? command : [])),
  )
  const result = passOf(store, run, tree, checks)
    ? `passed on ${run.head.slice(0, 7)}`
    : 'not run on this commit'

  return paragraphs(
    summary,
    section(
      'Requirements',
      requirements.length === 0
        ? ''
        : paragraphs(
            'Ticked where every task that covers it has landed.',
            bullets(requirements.map(({ id, text }) => box(isCovered(id), `${id}: ${text}`))),
          ),
    ),
    section(
      'Tasks',
      bullets(
        tasks.map(({ task, state }) =>
          box(
            state.is === 'landed',
            state.is === 'landed' ? task.title : `${task.title} (did not land)`,
          ),
        ),
      ),
    ),
    section(
      'Checks',
      bullets(
        checks.map(
          (command) =>
            `${code(command)}: ${result}${flaky.has(command) ? '; flaky during the run' : ''}`,
        ),
      ) || 'The run had no checks.',
    ),
  )
}
