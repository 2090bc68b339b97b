import { normalizePlan } from '../../src/shared/plan/normalize.ts'
import { planSchema, type PlanTask } from '../../src/shared/plan/schema.ts'
import { scorePlan } from '../../src/shared/plan/score.ts'
import { validatePlan } from '../../src/shared/plan/validate.ts'

const file = (n: number): string => `src/area${n % 17}/file${n}.ts`
const earlier = (n: number, salt: number): number => Math.max(0, n - 1 - ((n * salt) % 23))

const SHAPES: Record<string, (n: number) => Partial<PlanTask>> = {
  typical: (n) => ({
    dependsOn: n > 0 ? [`t${earlier(n, 7)}`, `t${earlier(n, 11)}`] : [],
    writes: [
      file(n),
      `test/file${n}.test.ts`,
      ...(n % 5 === 0 ? [`src/area${n % 17}/index.ts`] : []),
    ],
    reads: [file(earlier(n, 13))],
  }),
  independent: (n) => ({ writes: [file(n)] }),
  'one chain': (n) => ({ dependsOn: n > 0 ? [`t${n - 1}`] : [], writes: [file(n)] }),
  'all write one file': (n) => ({ writes: [file(n), 'src/index.ts'] }),
  'all read all': (n) => ({ writes: [file(n)], reads: ['src'] }),
}

const SIZES = [
  { tasks: 200, runs: 41, targetMs: 16 },
  { tasks: 2000, runs: 5, targetMs: 1000 },
]

const rows = SIZES.flatMap(({ tasks, runs, targetMs }) =>
  Object.entries(SHAPES).map(([shape, fields]) => {
    const draft = planSchema.parse({
      tasks: Array.from({ length: tasks }, (_, n) => ({
        id: `t${n}`,
        title: `Task ${n}`,
        size: 'SML'[n % 3],
        ...fields(n),
      })),
    })
    const timings = Array.from({ length: runs }, () => {
      const start = performance.now()
      const plan = normalizePlan(draft)
      const [error] = validatePlan(plan, { protect: ['src/db/**'] })
      if (error) throw new Error(error.message)
      scorePlan(plan)
      return performance.now() - start
    }).sort((a, b) => a - b)
    const median = timings[Math.floor(runs / 2)] ?? NaN
    return {
      tasks,
      shape,
      'median ms': Number(median.toFixed(1)),
      'slowest ms': Number(Math.max(...timings).toFixed(1)),
      'target ms': targetMs,
      met: median < targetMs,
    }
  }),
)

console.log('Normalising, validating and scoring a plan for 4 agents')
console.table(rows)
