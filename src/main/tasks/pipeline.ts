import { compilePipeline } from '../engine/compile-pipeline.ts'
import type { Machine } from '../engine/machine.ts'
import { definePipeline, type Pipeline } from '../engine/pipeline.ts'
import type { Tools } from '../store/tools.ts'
import { askAgentToFix } from './ask-agent-to-fix.ts'
import { hasWork } from './gate/has-work.ts'
import { implement } from './implement.ts'
import { lands } from './gate/lands.ts'
import { passesChecks } from './gate/passes-checks.ts'
import { prepareWorktree } from './prepare-worktree.ts'
import { staysInScope } from './gate/stays-in-scope.ts'
import { type Traits, traitsOf } from './traits.ts'
import type { TaskSeed } from './visit.ts'
import { waitingOutTrouble } from './wait-out-trouble.ts'

/** How often a task may be overtaken, or get a person's note, before that costs a repair. */
const FREE_REPAIRS = 10

/** One attempt at a task. */
const taskPipeline = (tools: Tools): Pipeline<TaskSeed, TaskSeed> =>
  definePipeline<TaskSeed>('task', 'task')
    .then(prepareWorktree(tools))
    .then(implement(tools))
    .gate(hasWork(tools), staysInScope(tools), passesChecks(tools), lands(tools))
    .repair(askAgentToFix(tools), {
      budget: ({ repairBudget }) => repairBudget,
      free: FREE_REPAIRS,
    })
    .build()

export interface TaskMachine extends Machine<TaskSeed, TaskSeed> {
  /** By the name of the state. */
  traits: Partial<Record<string, Traits>>
}

export function taskMachine(tools: Tools): TaskMachine {
  const pipeline = taskPipeline(tools)
  return {
    ...compilePipeline(waitingOutTrouble(tools.store, pipeline)),
    traits: traitsOf(pipeline),
  }
}
