import { quoteTitle } from '../../shared/wording.ts'
import { DurableWriteError, isStorageFault } from '../engine/errors.ts'
import { wait } from '../engine/outcome.ts'
import type { Pipeline, Placed, Stage } from '../engine/pipeline.ts'
import type { Store } from '../store/store.ts'
import { causeOf, reportTrouble } from '../store/trouble.ts'
import { requiresRow, type TaskSeed } from './visit.ts'

type TaskPipeline = Pipeline<TaskSeed, TaskSeed>

/**
 * When a step throws, git, the disk or a template is at fault, and not the agent's work. The step
 * then waits in the same visit, whose key names its calls, so that going on pays for none again.
 */
export function waitingOutTrouble(store: Store, pipeline: TaskPipeline): TaskPipeline {
  const guard = <Step extends Placed>(placed: Step): Step => guarded(store, placed)
  const stages = pipeline.stages.map((stage): Stage =>
    stage.kind === 'step'
      ? { ...stage, step: guard(stage.step) }
      : { ...stage, checks: stage.checks.map(guard), repair: guard(stage.repair) },
  )
  return { ...pipeline, stages }
}

function guarded<Step extends Placed>(store: Store, placed: Step): Step {
  const run: Placed['node']['run'] = async (context, options) => {
    try {
      return await placed.node.run(context, options)
    } catch (error) {
      options.signal?.throwIfAborted()
      if (error instanceof DurableWriteError || isStorageFault(error)) throw error
      const { runId, task } = store.tasks.require(requiresRow.parse(context).row)
      const run = store.runs.require(runId)
      // Nobody resumes a cancelled run, and trouble would keep it from being tidied up.
      if (!run.cancelled) {
        reportTrouble(store, runId, {
          title: `${quoteTitle(task)} could not go on.`,
          detail: `${causeOf(run, error)} Its work is kept, and it goes on at this step. Mend the cause, then resume; or skip the task.`,
          checkId: null,
        })
      }
      return wait('person')
    }
  }
  return { ...placed, node: { ...placed.node, run } }
}
