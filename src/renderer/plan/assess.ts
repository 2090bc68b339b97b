import { buildGraph, sameShape, type PlanGraph } from '../../shared/plan/graph.ts'
import { normalizePlan, normalizeTask } from '../../shared/plan/normalize.ts'
import type { Plan, PlanTask } from '../../shared/plan/schema.ts'
import { scoreGraph, trialsOf, type Score, type Trials } from '../../shared/plan/score.ts'

export interface Assessment {
  /** Normalised. */
  plan: Plan
  graph: PlanGraph
  score: Score
}

/** An edit replaces the task that it changes, and the window changes none in place. */
const normalized = new WeakMap<PlanTask, PlanTask>()
let last: { graph: PlanGraph; agents: number; trials: Trials } | undefined

function normalizeOnce(task: PlanTask): PlanTask {
  const result = normalized.get(task) ?? normalizeTask(task)
  normalized.set(task, result)
  return result
}

/** Runs for every key that is typed. Most change only words, which need no new schedule. */
export function assess(draft: Plan, agents: number): Assessment {
  const plan = { ...normalizePlan({ ...draft, tasks: [] }), tasks: draft.tasks.map(normalizeOnce) }
  const graph = buildGraph(plan, last?.graph)
  const trials =
    last?.agents === agents && sameShape(last.graph, graph)
      ? carriedTo(graph, last.trials)
      : trialsOf(graph, agents)
  last = { graph, agents, trials }
  return { plan, graph, score: scoreGraph(graph, agents, trials) }
}

/** Findings quote the titles of the tasks in a schedule, so those must be the new ones. */
function carriedTo(graph: PlanGraph, trials: Trials): Trials {
  const nodes = new Map(graph.byPriority.map((node) => [node.index, node]))
  const spans = trials.real.spans.map((span) => ({
    ...span,
    node: nodes.get(span.node.index) ?? span.node,
  }))
  return { ...trials, real: { ...trials.real, spans } }
}
