import { z } from 'zod'
import { InputError } from '../../../shared/input-error.ts'
import { planSchema } from '../../../shared/plan/schema.ts'
import { count, listInProse } from '../../../shared/wording.ts'
import type { Draft } from './draft.ts'
import { limitTasks } from './limits.ts'
import { inShape } from './shape.ts'
import { asList } from './typed-values.ts'

const TASK_FIELDS = Object.keys(planSchema.shape.tasks.element.shape)

const looseSchema = z.looseObject({ tasks: z.array(z.record(z.string(), z.unknown())) })

const asId = (value: unknown): unknown => (typeof value === 'number' ? String(value) : value)
const spelling = (key: string): string => key.toLowerCase().replace(/[_ -]|s$/g, '')

const SIZES: Record<string, string> = { SMALL: 'S', MEDIUM: 'M', LARGE: 'L' }

/** People and scripts write numbers for ids, `small` for a size, and one value for a list of one. */
function tidy(key: string, value: unknown): unknown {
  if (key === 'id') return asId(value)
  if (key === 'dependsOn' || key === 'covers') {
    const list = asList(value)
    return Array.isArray(list) ? list.map(asId) : list
  }
  if (typeof value !== 'string') return value
  if (key === 'size') return SIZES[value.trim().toUpperCase()] ?? value.trim().toUpperCase()
  return ['writes', 'reads', 'acceptance'].includes(key) ? [value] : value
}

const tidyTask = (task: Record<string, unknown>): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(task)
      .filter(([, value]) => value !== null)
      .map(([key, value]) => [key, tidy(key, value)]),
  )

/** Null for an object that has no tasks. */
export function readOwnFormat(data: object): Draft | null {
  if (!Array.isArray(data) && !('tasks' in data)) return null
  const loose = inShape(looseSchema, Array.isArray(data) ? { tasks: data } : data, 'The plan')
  limitTasks(loose.tasks)
  const unknown = [...new Set(loose.tasks.flatMap(Object.keys))].filter(
    (key) => !TASK_FIELDS.includes(key),
  )
  // Ignoring `depends_on` would run a task before the work that it needs.
  for (const key of unknown) {
    const meant = /^(?:dep(?:s|end)|blocked.?by)/i.test(key)
      ? 'dependsOn'
      : TASK_FIELDS.find((field) => spelling(field) === spelling(key))
    if (meant) throw new InputError(`A task has the field "${key}". Call it "${meant}".`)
  }

  const plan = inShape(planSchema, { ...loose, tasks: loose.tasks.map(tidyTask) }, 'The plan')
  const unsized = loose.tasks.filter(({ size }) => !size).length
  const unplaced = plan.tasks.filter(({ writes }) => writes.length === 0).length
  const beside = Object.keys(loose).filter((key) => !(key in planSchema.shape))
  const assumptions = [
    beside.length > 0 &&
      `Ignored ${listInProse(
        beside.map((key) => `"${key}"`),
        20,
      )}: a plan has no such field.`,
    unknown.length > 0 &&
      `Ignored ${listInProse(
        unknown.map((key) => `"${key}"`),
        20,
      )}: a task has no such field.`,
    unsized > 0 && `Size M was taken for ${count(unsized, 'task')} without one.`,
    unplaced > 0 && `No file is named by ${count(unplaced, 'task')}, so none is held for them.`,
  ]
  return { plan, assumptions: assumptions.filter((assumption) => assumption !== false) }
}
