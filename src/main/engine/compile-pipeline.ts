import type { ZodType } from 'zod'
import { InputError } from '../../shared/input-error.ts'
import { describeIssues } from './errors.ts'
import {
  defineMachine,
  type Edge,
  type EndState,
  type Entry,
  type Machine,
  type StateMap,
  type WorkState,
} from './machine.ts'
import { type NodeConfiguration, nodeState, type Role } from './node-state.ts'
import {
  commonEdges,
  repairEdges,
  TERMINAL_STATES,
  type TerminalState,
  withinGate,
} from './pipeline-edges.ts'
import type { Pipeline, Placed, Stage } from './pipeline.ts'
import type { Context } from './run.ts'

export interface CompileOptions<Seed, C> extends NodeConfiguration {
  /** Checks a seed before a run is recorded. */
  seedSchema?: ZodType<Seed>
  terminalExecutors?: Partial<Record<TerminalState, EndState<C>['onEnd']>>
  /** Ways back into an ended run, for `reenter`. Each leads to a step or a gate's first check. */
  entries?: Record<string, Entry<C>>
  /** The earlier structures whose runs this pipeline takes up, by their `table.hash`. */
  upgrades?: Record<string, StateMap>
}

/** Whatever a run has reached, it has its seed and some of the rest. */
export type PipelineContext<Seed, Has> = Seed & Partial<Has>

export function compilePipeline<Seed extends object, Has>(
  pipeline: Pipeline<Seed, Has>,
  options?: NoInfer<CompileOptions<Seed, PipelineContext<Seed, Has>>>,
): Machine<PipelineContext<Seed, Has>, Seed>
export function compilePipeline(
  { name, stages }: Pipeline<Context, Context>,
  options: CompileOptions<Context, Context> = {},
): Machine<Context, Context> {
  const nameOf = stateNamer()
  const states: Record<string, WorkState<Context> | EndState<Context>> = {}
  const edges: Edge<Context>[] = []
  const add = (placed: Placed, role: Role, resumeAt?: string): string => {
    const state = nameOf(placed)
    states[state] = { ...nodeState(placed, role, options), resumeAt }
    return state
  }
  const leave = (placed: Placed, ...own: Edge<Context>[]): void => {
    edges.push(...own, ...commonEdges(nameOf(placed), placed.retries ?? placed.node.retries))
  }

  // A fragment that is used twice brings the same objects, and each use needs states of its own.
  const placedStages = stages.map(copyOf)
  for (const placed of placedStages.flatMap(nodesOf)) nameOf(placed)
  const heads = placedStages.map((stage) => nodesOf(stage).map(nameOf)[0] ?? 'DONE')

  placedStages.forEach((stage, at) => {
    const [head = 'DONE', next = 'DONE'] = heads.slice(at, at + 2)
    if (stage.kind === 'step') {
      leave(stage.step, { from: add(stage.step, 'step'), to: next, on: 'ok' })
      return
    }
    stage.checks.forEach((check, index) => {
      // A person may have changed anything meanwhile, so a continued gate starts over.
      const from = add(check, 'check', head)
      const following = stage.checks[index + 1]
      const passed: Edge<Context> = following
        ? withinGate(from, nameOf(following), 'ok')
        : { from, to: next, on: 'ok' }
      leave(check, passed, ...repairEdges(from, nameOf(stage.repair), stage.repair))
    })
    leave(stage.repair, withinGate(add(stage.repair, 'repair'), head, 'repaired'))
  })

  const { terminalExecutors: onEnd = {}, entries = {}, seedSchema, upgrades } = options
  states.DONE = { end: 'done', onEnd: onEnd.DONE }
  states.NEEDS_HUMAN = { end: 'needs-human', onEnd: onEnd.NEEDS_HUMAN }
  states.FAILED = { end: 'failed', onEnd: onEnd.FAILED }
  assertOptionsFit(name, placedStages, heads, options)

  const init = (seed: Context): Context => {
    const parsed = seedSchema?.safeParse(seed)
    if (!parsed?.error) return parsed?.data ?? seed
    throw new InputError(`"${name}" cannot start from this seed: ${describeIssues(parsed.error)}`)
  }
  const start = heads[0] ?? 'DONE'
  return defineMachine({ name, start, onError: 'FAILED', init, states, edges, entries, upgrades })
}

const nodesOf = (stage: Stage): Placed[] =>
  stage.kind === 'step' ? [stage.step] : [...stage.checks, stage.repair]

const copyOf = (stage: Stage): Stage =>
  stage.kind === 'step'
    ? { ...stage, step: { ...stage.step } }
    : { ...stage, checks: stage.checks.map((check) => ({ ...check })), repair: { ...stage.repair } }

/** Names a placement once: after its node, with `#2` and so on for a name already taken. */
function stateNamer(): (placed: Placed) => string {
  const names = new Map<Placed, string>()
  const uses = new Map<string, number>(TERMINAL_STATES.map((state) => [state, 1]))
  return (placed) => {
    const known = names.get(placed)
    if (known !== undefined) return known
    const base = placed.as ?? placed.node.name
    if (base.includes('#')) throw new Error(`A node's name may not contain "#": "${base}".`)
    const use = (uses.get(base) ?? 0) + 1
    uses.set(base, use)
    const name = use === 1 ? base : `${base}#${use}`
    names.set(placed, name)
    return name
  }
}

function assertOptionsFit(
  pipeline: string,
  stages: Stage[],
  heads: string[],
  { settingOverrides, entries = {} }: CompileOptions<Context, Context>,
): void {
  const nodes = new Set(stages.flatMap(nodesOf).map((placed) => placed.as ?? placed.node.name))
  // Defaults are often shared by several pipelines, so only an override must find its node.
  const stray = Object.keys(settingOverrides ?? {}).find((node) => !nodes.has(node))
  if (stray !== undefined) throw new InputError(`"${pipeline}" has no node "${stray}" to override.`)
  for (const [name, { to }] of Object.entries(entries)) {
    if (heads.includes(to)) continue
    throw new Error(`Entry "${name}" must lead to a step or a gate's first check, not "${to}".`)
  }
}
