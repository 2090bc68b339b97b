import { isDeepStrictEqual } from 'node:util'
import { TASK_ACTIONS, type TaskAction } from '../../../shared/views/task.ts'
import type { Task } from '../state.ts'
import { decided } from './decided.ts'
import type { Decision, Refusal, Stepped, TaskEvent } from './events.ts'
import { occurred } from './occurred.ts'

const isDecision = (event: TaskEvent): event is Decision => TASK_ACTIONS.includes(event.type)

/** Pure, and the only way in which a task changes. */
export const step = (task: Task, event: TaskEvent): Stepped | Refusal =>
  isDecision(event) ? decided(task, event) : occurred(task, event)

/** What a person can do to the task: whatever `step` would accept, and be moved by. */
export function actionsOn(task: Task, hasWorktree: boolean): TaskAction[] {
  const decisions: Decision[] = [
    { type: 'allow', commands: task.denials },
    { type: 'deny' },
    { type: 'accept' },
    { type: 'handBack' },
    { type: 'note', text: '…' },
    { type: 'takeOver', hasWorktree },
    { type: 'stop' },
    { type: 'retry' },
    { type: 'skip' },
  ]
  return decisions.flatMap((decision) => {
    const result = step(task, decision)
    return 'task' in result && !isDeepStrictEqual(result.task, task) ? decision.type : []
  })
}
