import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { percentAt, scaleOf, ticksOf } from '../../../src/renderer/waves/scale.ts'
import type { TaskView } from '../../../src/shared/views/task.ts'

const task = {
  spans: [{ kind: 'work', start: 10_000, end: 20_000 }],
  forecast: { start: 50_000, end: 110_000 },
} as TaskView

describe("the timeline's scale", () => {
  it('reaches from the first work to the end of the forecast', () => {
    const { scale } = scaleOf({ tasks: [task], settled: false }, 30_000)
    expect(percentAt(scale, 10_000)).toBe(0)
    expect(percentAt(scale, 110_000)).toBeCloseTo(96.2, 1)
  })

  it('stands still at the last event of a run that waits for a person', () => {
    expect(scaleOf({ tasks: [task], settled: true }, 9e9).scale.end).toBeLessThan(21_000)
  })

  it('has a width before any task starts', () => {
    const { scale } = scaleOf({ tasks: [], settled: true }, 7)
    expect(scale.end).toBeGreaterThan(scale.start)
  })

  it('marks runs of seconds or weeks with distinct labels that fit', async () => {
    const start = Date.UTC(2026, 5, 1, 9, 41, 7)
    const lengths = fc.double({ min: 3.7, max: 9.5, noNaN: true }).map((power) => 10 ** power)
    await fc.assert(
      fc.property(lengths, (length) => {
        const labels = ticksOf({ start, end: start + length }, 6).map((tick) => tick.label)
        expect(labels.length).toBeGreaterThan(0)
        expect(labels.length).toBeLessThanOrEqual(6)
        expect(new Set(labels).size).toBe(labels.length)
      }),
      { seed: 1 },
    )
  })
})
