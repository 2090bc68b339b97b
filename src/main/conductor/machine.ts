import { defineMachine, type Edge, type Machine } from '../engine/machine.ts'
import { entries } from './entries.ts'
import { initialState } from './initial-state.ts'
import { generate, refine, scoreGate } from './planning-states.ts'
import type { ConductorOptions } from './ports.ts'
import { review } from './review.ts'
import type { ConductorSeed, ConductorState, Domain } from './state.ts'
import { advance, awaitWave, dispatch, persist, retry, willRetry } from './wave-states.ts'

const edge = (
  from: string,
  to: string,
  label: string,
  when: (state: ConductorState) => boolean = () => true,
): Edge<ConductorState> => ({ from, to, on: 'ok', label, when: ({ context }) => when(context) })

const EDGES: Edge<ConductorState>[] = [
  edge('generate', 'scoreGate', 'drafted'),
  edge('scoreGate', 'refine', 'below threshold', (state) => state.stopReason === null),
  edge('scoreGate', 'persist', 'no review', (state) => state.approved !== null),
  edge('scoreGate', 'review', 'ready'),
  edge('refine', 'review', 'constrained', (state) => state.stopReason === 'constrained'),
  edge('refine', 'scoreGate', 'refined'),
  edge('review', 'rejected', 'reject', (state) => state.ending === 'rejected'),
  edge('review', 'refine', 'refine', (state) => state.refineRequested),
  edge('review', 'persist', 'approve', (state) => state.approved !== null),
  edge('review', 'review', 'edit'),
  edge('persist', 'dispatch', 'saved'),
  edge('dispatch', 'awaitWave', 'dispatched'),
  edge('awaitWave', 'retry', 'failed', willRetry),
  edge('awaitWave', 'fail', 'halt', (state) => state.ending === 'failed'),
  edge('awaitWave', 'advance', 'complete', (state) => state.lastWave?.state === 'complete'),
  edge('awaitWave', 'advance', 'continue'),
  edge('retry', 'dispatch', 'again'),
  edge('advance', 'dispatch', 'next wave', (state) => state.ending === null),
  edge('advance', 'finish', 'last wave'),
  ...['generate', 'refine', 'persist', 'dispatch', 'awaitWave'].map(
    (from): Edge<ConductorState> => ({ from, to: 'needsHuman', on: 'needsHuman' }),
  ),
]

/** The conductor as a machine, for an engine of the caller's. One serves any number of runs. */
export function createConductorMachine<D extends Domain>(
  options: ConductorOptions<D>,
): Machine<ConductorState<D>, ConductorSeed<D>>
export function createConductorMachine(
  options: ConductorOptions,
): Machine<ConductorState, ConductorSeed> {
  return defineMachine<ConductorState, ConductorSeed>({
    name: 'conductor',
    start: 'generate',
    onError: 'needsHuman',
    init: (seed) => initialState(options, seed),
    states: {
      generate: generate(options),
      scoreGate: scoreGate(options),
      refine: refine(options),
      review: review(options),
      persist: persist(options),
      dispatch: dispatch(options),
      awaitWave: awaitWave(options),
      retry,
      advance,
      finish: { end: 'done' },
      fail: { end: 'failed' },
      rejected: { end: 'cancelled' },
      needsHuman: { end: 'needs-human' },
    },
    edges: EDGES,
    entries: entries(options),
  })
}
