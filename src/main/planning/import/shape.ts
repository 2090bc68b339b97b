import type { z } from 'zod'
import { InputError } from '../../../shared/input-error.ts'
import { listErrors } from '../check-plan.ts'

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  array: 'a list',
  object: 'an object',
  record: 'an object',
}

/** `tasks, 0, title` reads as `"title" of task number 1`. */
function place(path: readonly PropertyKey[]): string {
  const parts = path.flatMap((key, at) => {
    const index = path[at + 1]
    if (typeof key === 'number') return at === 0 ? [`entry number ${key + 1}`] : []
    if (typeof index !== 'number') return [`"${String(key)}"`]
    return String(key).endsWith('tasks')
      ? [`${String(key).slice(0, -1)} number ${index + 1}`]
      : [`entry number ${index + 1} of "${String(key)}"`]
  })
  return parts.reverse().join(' of ') || 'the plan'
}

function fault(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined) return 'is missing'
  if (issue.code === 'invalid_type') return `should be ${KINDS[issue.expected] ?? issue.expected}`
  if (issue.code === 'invalid_value') return `should be one of ${issue.values.join(', ')}`
  return 'should be text or a number'
}

/** The data in the schema's shape, or a refusal that lists the faults of `file` in plain words. */
export function inShape<Schema extends z.ZodType>(
  schema: Schema,
  data: unknown,
  file: string,
): z.output<Schema> {
  const parsed = schema.safeParse(data, { reportInput: true })
  if (parsed.success) return parsed.data
  const faults = parsed.error.issues.map((issue) =>
    `${place(issue.path)} ${fault(issue)}.`.replace(/^./, (first) => first.toUpperCase()),
  )
  throw new InputError(`${file} has faults:\n${listErrors(faults)}`)
}
