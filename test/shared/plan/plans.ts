import * as fc from 'fast-check'
import { planSchema, type Plan, type PlanTask } from '../../../src/shared/plan/schema.ts'

export const task = (id: string, fields: Partial<PlanTask> = {}) => ({ id, title: id, ...fields })

export const planOf = (tasks: ReturnType<typeof task>[], fields: Partial<Plan> = {}): Plan =>
  planSchema.parse({ ...fields, tasks })

export const times = <Item>(length: number, make: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => make(index))

export const chain = (length: number, fields: Partial<PlanTask> = {}) =>
  times(length, (n) => task(`t${n}`, { dependsOn: n > 0 ? [`t${n - 1}`] : [], ...fields }))

const entries = fc.uniqueArray(
  fc.constantFrom(
    'a',
    'a/x.ts',
    'a/y.ts',
    'a/b/z.ts',
    'a/*.ts',
    'ab',
    'c.ts',
    'd.ts',
    'e/f.ts',
    'g.ts',
  ),
  { maxLength: 2 },
)

/** Valid plans, in which plan order has nothing to do with the order of dependencies. */
export const anyPlan = fc
  .array(
    fc.record({
      size: fc.constantFrom('S' as const, 'M' as const, 'L' as const),
      earlier: fc.array(fc.nat(), { maxLength: 2 }),
      writes: entries,
      reads: fc.oneof(fc.constant([]), entries),
      position: fc.nat(),
    }),
    { minLength: 1, maxLength: 14, size: 'max' },
  )
  .map((rows) =>
    planOf(
      rows
        .map(({ earlier, ...row }, n) => ({
          ...task(`t${n}`, { dependsOn: n > 0 ? earlier.map((pick) => `t${pick % n}`) : [] }),
          ...row,
        }))
        .sort((a, b) => a.position - b.position),
    ),
  )
