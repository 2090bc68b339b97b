import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { allDependents, buildGraph } from '../../../src/shared/plan/graph.ts'
import { normalizePath } from '../../../src/shared/plan/paths.ts'
import { isBetter } from '../../../src/shared/plan/refinement.ts'
import { SIZE_WEIGHTS } from '../../../src/shared/plan/schema.ts'
import { scorePlan } from '../../../src/shared/plan/score.ts'
import { simulate } from '../../../src/shared/plan/simulate.ts'
import { anyPlan, planOf, task, times } from './plans.ts'

const seeded = { seed: 6, numRuns: 300 }
const anyAgents = fc.integer({ min: 1, max: 6 })

// Written apart from the product's index of claims, so that the two check each other.
const literal = (entry: string) => `${entry.replace('/*.ts', '')}/`
const overlap = (a: string[], b: string[]) =>
  a.some((x) =>
    b.some((y) => literal(x).startsWith(literal(y)) || literal(y).startsWith(literal(x))),
  )

const pairs = <Item>(items: Item[]) =>
  items.flatMap((a) => items.filter((b) => b !== a).map((b) => [a, b] as const))

describe('the short cuts of a large plan', () => {
  it('give a path the same spelling with or without a space after it', async () => {
    const anyPath = fc.string({ unit: fc.constantFrom('a', '.', '/', '-', '\\'), maxLength: 6 })
    await fc.assert(
      fc.property(anyPath, (path) => normalizePath(path) === normalizePath(`${path} `)),
      { seed: 12, numRuns: 2000 },
    )
  })

  it('score a plan afresh when a program has changed it in place', () => {
    const plan = planOf([task('a'), task('b')])
    expect(scorePlan(plan).waves).toEqual([['a', 'b']])
    plan.tasks[1]!.dependsOn.push('a')
    expect(scorePlan(plan).waves).toEqual([['a'], ['b']])
  })
})

describe('for any plan', () => {
  it('waves respect every dependency and shared file', async () => {
    await fc.assert(
      fc.property(anyPlan, (plan) => {
        const { waves, nodes } = buildGraph(plan)
        expect(waves.flat().sort()).toEqual(plan.tasks.map(({ id }) => id).sort())
        const wave = (id: string) => waves.findIndex((ids) => ids.includes(id))
        for (const [a, b] of pairs([...nodes.values()])) {
          if (overlap(a.task.writes, b.task.writes)) expect(wave(a.id)).not.toBe(wave(b.id))
          const needs = a.task.dependsOn.includes(b.id) || overlap(a.task.reads, b.task.writes)
          expect(a.dependencies.includes(b) || a.dropped.includes(b)).toBe(needs)
          if (a.dropped.includes(b)) expect(allDependents(a).has(b)).toBe(true)
          else if (needs) expect(wave(a.id)).toBeGreaterThan(wave(b.id))
        }
      }),
      seeded,
    )
  })

  it('the schedule keeps dependencies, files and the number of agents', async () => {
    const anyScheduling = fc.constantFrom('eager' as const, 'waves' as const)
    await fc.assert(
      fc.property(anyPlan, anyAgents, anyScheduling, (plan, agents, scheduling) => {
        const { spans } = simulate(buildGraph(plan), { agents, scheduling })
        expect(spans).toHaveLength(plan.tasks.length)
        for (const [a, b] of pairs(spans)) {
          const together = a.start < b.end && b.start < a.end
          if (together) expect(overlap(a.node.task.writes, b.node.task.writes)).toBe(false)
          const waits =
            a.node.dependencies.includes(b.node) ||
            (scheduling === 'waves' && a.node.wave > b.node.wave)
          if (waits) expect(a.start).toBeGreaterThanOrEqual(b.end)
        }
        for (const { start } of spans) {
          const busy = spans.filter((span) => span.start <= start && start < span.end)
          expect(busy.length).toBeLessThanOrEqual(agents)
        }
      }),
      seeded,
    )
  })

  it('the score follows its formula, and the points lost add up and name tasks', async () => {
    await fc.assert(
      fc.property(anyPlan, anyAgents, (plan, agents) => {
        const { parallelizationScore: score, time, findings } = scorePlan(plan, agents)
        const weights = plan.tasks.map(({ size }) => SIZE_WEIGHTS[size])
        const work = weights.reduce((sum, weight) => sum + weight)
        const ideal = Math.max(work / agents, ...weights)
        const exact = work === ideal ? 100 : (100 * (work - time)) / (work - ideal)
        expect(Math.abs(score - exact)).toBeLessThanOrEqual(0.5 + 1e-9)
        expect(findings.reduce((sum, { points }) => sum + points, 0)).toBe(100 - score)
        for (const { points, taskIds } of findings) {
          expect(points).toBeGreaterThanOrEqual(0)
          expect(taskIds).not.toEqual([])
        }
      }),
      { ...seeded, numRuns: 1000 },
    )
  })

  it('padding that leaves the predicted time unshortened is never kept', async () => {
    let flattered = 0
    await fc.assert(
      fc.property(anyPlan, anyAgents, fc.integer({ min: 1, max: 4 }), (plan, agents, extra) => {
        const padded = planOf([
          ...plan.tasks,
          ...times(extra, (n) => task(`pad${n}`, { size: 'S' })),
        ])
        const current = { plan, score: scorePlan(plan, agents) }
        const candidate = { plan: padded, score: scorePlan(padded, agents) }
        fc.pre(candidate.score.time >= current.score.time)
        if (candidate.score.parallelizationScore > current.score.parallelizationScore) flattered++
        expect(isBetter(candidate, current).better).toBe(false)
      }),
      seeded,
    )
    expect(flattered).toBeGreaterThan(50)
  })
})
