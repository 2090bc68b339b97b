import type { RunSettings } from '../../shared/settings.ts'
import type { TaskView } from '../../shared/views/task.ts'
import type { Pipeline } from '../engine/pipeline.ts'
import type { Ledger } from '../engine/run.ts'

/** What the driver and the views need to know of a step, so that neither lists steps by name. */
export interface Traits {
  /** An attempt keeps its agent slot while it is here. */
  holdsSlot: boolean
  /** The line of history once it is passed. */
  passed: string
  /** In its place, if the run has checks and none of them ran in this step. */
  passedUnchecked?: string
  /** A step that the run's settings turn off passes at once, and is not shown. */
  isOff?(settings: RunSettings): boolean
  /** How a task that is here is shown, where that is not as "checking". */
  shown(facts: {
    ledger: Ledger
    settings: RunSettings
    isChecking: boolean
  }): Partial<Pick<TaskView, 'status' | 'label' | 'why'>>
}

const declared = new WeakMap<object, Traits>()

export function withTraits<Step extends object>(traits: Traits, node: Step): Step {
  declared.set(node, traits)
  return node
}

export function traitsOf({
  stages,
}: Pick<Pipeline<object, object>, 'stages'>): Partial<Record<string, Traits>> {
  const placed = stages.flatMap((stage) =>
    stage.kind === 'step' ? [stage.step] : [...stage.checks, stage.repair],
  )
  return Object.fromEntries(placed.map(({ node }) => [node.name, declared.get(node)]))
}
