import type { WorkState } from '../engine/machine.ts'
import { type Declined, needsHuman, ok, type Waiting } from '../engine/outcome.ts'
import type { ConductorOptions, PortCall, PortResult } from './ports.ts'
import type { ConductorState } from './state.ts'

/** A state that calls one port and, unless that waits or fails, folds in what comes of its result. */
export const portState = <Value>(
  { signals }: ConductorOptions,
  callPort: (call: PortCall) => PortResult<Value>,
  fold: (value: Value, state: ConductorState) => Partial<ConductorState>,
): WorkState<ConductorState> => ({
  signals,
  async execute(state, { ledger, ...visit }) {
    const result = await callPort({ ...visit, state, answer: ledger.answer })
    if (!isInterruption(result)) return ok(fold(result, state))
    return result.reason === 'wait' ? result : needsHuman(result.detail)
  },
})

const isInterruption = (result: unknown): result is Waiting | Declined =>
  typeof result === 'object' &&
  result !== null &&
  'reason' in result &&
  'ok' in result &&
  result.ok === false
