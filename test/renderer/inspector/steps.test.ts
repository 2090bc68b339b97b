import { describe, expect, it } from 'vitest'
import { stepsOf } from '../../../src/renderer/inspector/steps.ts'
import type { MachineView } from '../../../src/shared/views/machine.ts'

const STATES = ['implement', 'tests', 'checks', 'land', 'repair', 'DONE', 'NEEDS_HUMAN', 'FAILED']
const EDGES = [
  ['implement', 'checks', 'ok'],
  ['checks', 'land', 'ok'],
  ['checks', 'repair', 'repair'],
  ['checks', 'NEEDS_HUMAN', 'out of repairs'],
  ['repair', 'checks', 'repaired'],
  ['land', 'DONE', 'ok'],
] as const

/** The line for a pipeline that has gone along this path. */
function lineAfter(tone: MachineView['tone'], ...path: string[]) {
  const machine: MachineView = {
    start: 'implement',
    current: path.at(-1)!,
    tone,
    states: STATES.map((name) => ({
      name,
      visits: path.filter((each) => each === name).length,
      off: name === 'tests',
    })),
    edges: EDGES.map(([from, to, label]) => {
      const taken = path.filter((name, at) => name === from && path[at + 1] === to).length
      return { from, to, label, taken }
    }),
  }
  return stepsOf(machine)
    .map(({ name, standing }) => `${name} ${standing}`)
    .join(', ')
}

describe("a task's pipeline on one line", () => {
  it('leaves out a step that is off, and a repair that was never needed', () => {
    expect(lineAfter('active', 'implement')).toBe('implement active, checks ahead, land ahead')
  })

  it('puts the repair after the check that failed', () => {
    expect(lineAfter('active', 'implement', 'checks', 'repair')).toBe(
      'implement passed, checks failed, repair active, land ahead',
    )
  })

  it('shows which check a task gave up on', () => {
    expect(lineAfter('broken', 'implement', 'checks', 'repair', 'checks', 'NEEDS_HUMAN')).toContain(
      'checks failed',
    )
  })

  it('ends with landing once a repaired task has landed', () => {
    expect(lineAfter('done', 'implement', 'checks', 'repair', 'checks', 'land', 'DONE')).toBe(
      'implement passed, checks passed, repair passed, land passed',
    )
  })
})
