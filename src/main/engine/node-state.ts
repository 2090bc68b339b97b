import { z } from 'zod'
import { InputError } from '../../shared/input-error.ts'
import { describeIssues } from './errors.ts'
import type { WorkState } from './machine.ts'
import { fatal, ok, type RepairFailureBase } from './outcome.ts'
import type { Placed } from './pipeline.ts'
import type { Context } from './run.ts'

export interface NodeConfiguration {
  /** Settings by node name. An override beats the placement's own, which beats a default. */
  settingOverrides?: Record<string, Context>
  settingDefaults?: Record<string, Context>
  /** Checks what a gate's checks report. */
  failureSchema?: z.ZodType<RepairFailureBase>
}

const anyFailure = z.looseObject({ summary: z.string() })

export type Role = 'step' | 'check' | 'repair'

/** A node as a state of a machine, with its contract enforced on the way in and out. */
export function nodeState(
  placed: Placed,
  role: Role,
  configuration: NodeConfiguration,
): WorkState<Context> {
  const { node } = placed
  const name = placed.as ?? node.name
  const settings = resolveSettings(name, placed, configuration)
  const [provided] = Object.keys(node.provides.shape)
  if (role !== 'step' && provided !== undefined) {
    throw new Error(`"${name}" is inside a gate, so it may not provide "${provided}".`)
  }
  const required = Object.keys(node.requires.shape)

  return {
    signals: node.signals,
    llmLabel: node.llmLabel,
    async execute(context, { ledger, ...visit }) {
      const { attempt, hint, answer, lastFailure, priorAttemptSummaries } = ledger
      const known: Context =
        role === 'repair' ? { ...context, lastFailure, priorAttemptSummaries } : context
      const given = required.filter((key) => known[key] !== undefined)
      const input = node.requires.safeParse(
        Object.fromEntries(given.map((key) => [key, known[key]])),
      )
      if (!input.success) {
        return fatal(`The context is not what "${name}" requires: ${describeIssues(input.error)}`)
      }

      const outcome = await node.run(input.data, { ...visit, attempt, hint, answer, settings })
      if (typeof outcome?.ok !== 'boolean') return fatal(`"${name}" returned no outcome.`)
      if (outcome.ok) {
        const output = node.provides.safeParse(outcome.provides)
        if (output.success) return ok(output.data)
        return fatal(`"${name}" did not provide what it declares: ${describeIssues(output.error)}`)
      }
      if (outcome.reason !== 'repair') return outcome
      if (role !== 'check') {
        return fatal(`"${name}" asked for repair outside a gate: ${outcome.failure.summary}`)
      }
      const failure = (configuration.failureSchema ?? anyFailure).safeParse(outcome.failure)
      if (!failure.success) {
        return fatal(`"${name}" reported a malformed failure: ${describeIssues(failure.error)}`)
      }
      return { ...outcome, failure: failure.data }
    },
  }
}

function resolveSettings(name: string, placed: Placed, configuration: NodeConfiguration): Context {
  const layers = [
    configuration.settingDefaults?.[name],
    placed.settings,
    configuration.settingOverrides?.[name],
  ]
  const given = Object.fromEntries(
    layers
      .flatMap((layer) => Object.entries(layer ?? {}))
      .filter(([, value]) => value !== undefined),
  )
  const { settings } = placed.node
  const unknown = Object.keys(given).find((key) => !Object.hasOwn(settings.shape, key))
  if (unknown !== undefined) throw new InputError(`"${name}" has no setting "${unknown}".`)
  const parsed = settings.safeParse(given)
  if (parsed.success) return parsed.data
  throw new InputError(`The settings of "${name}" are not valid: ${describeIssues(parsed.error)}`)
}
