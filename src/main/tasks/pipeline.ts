import { compilePipeline } from '../engine/compile-pipeline.ts'
import type { Machine } from '../engine/machine.ts'
import { definePipeline, type Pipeline } from '../engine/pipeline.ts'
import type { Tools } from '../store/tools.ts'
import { askAgentToFix } from './ask-agent-to-fix.ts'
import { hasEvidence } from './gate/has-evidence.ts'
import { hasWork } from './gate/has-work.ts'
import { lands } from './gate/lands.ts'
import { passesChecks } from './gate/passes-checks.ts'
import { staysInScope } from './gate/stays-in-scope.ts'
import { triesTests } from './gate/tries-tests.ts'
import { implement } from './implement.ts'
import { prepareWorktree } from './prepare-worktree.ts'
import { type Traits, traitsOf } from './traits.ts'
import type { TaskSeed } from './visit.ts'
import { waitingOutTrouble } from './wait-out-trouble.ts'

/** How often a task may be overtaken, or get a person's note or a reviewer's findings, before that costs a repair. */
const FREE_REPAIRS = 10

/** The pipeline of 0.1.0, which had no `tests` or `evidence`. Its runs have both turned off. */
const UPGRADES = { '95a8226538b7cdec': {} }

/** One attempt at a task. */
const taskPipeline = (tools: Tools): Pipeline<TaskSeed, TaskSeed> =>
  definePipeline<TaskSeed>('task', 'task')
    .then(prepareWorktree(tools))
    .then(implement(tools))
    .gate(
      hasWork(tools),
      staysInScope(tools),
      triesTests(tools),
      passesChecks(tools),
      hasEvidence(tools),
      lands(tools),
    )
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
    ...compilePipeline(waitingOutTrouble(tools.store, pipeline), { upgrades: UPGRADES }),
    traits: traitsOf(pipeline),
  }
}
