import { z } from 'zod'
import type { Size } from '../../../shared/plan/schema.ts'
import { count, listInProse } from '../../../shared/wording.ts'
import { NO_FILES, withoutDone, type Draft, type ImportOptions } from './draft.ts'
import { ImportError } from './import-error.ts'
import { limitTasks } from './limits.ts'
import { inShape } from './shape.ts'

const id = z.union([z.string(), z.number()]).transform((value) => String(value).trim())
const text = z
  .string()
  .nullish()
  .transform((value) => value?.trim() ?? '')

const subtaskSchema = z.object({
  id,
  title: z.string(),
  description: text,
  details: text,
  testStrategy: text,
  status: text.transform((status) => status.toLowerCase()),
  dependencies: z.array(id).nullish(),
})
const taskSchema = subtaskSchema.extend({
  complexity: z.number().nullish().catch(null),
  subtasks: z.array(subtaskSchema).nullish(),
})
type Task = z.infer<typeof taskSchema>

const listSchema = z.object({ tasks: z.array(z.record(z.string(), z.unknown())) })
const OWN_KEYS = ['dependsOn', 'writes', 'reads', 'size']
const TASK_MASTER_KEYS = ['dependencies', 'status', 'details', 'testStrategy', 'subtasks']

const isDone = ({ status }: { status: string }): boolean => ['done', 'completed'].includes(status)
const isSetAside = ({ status }: { status: string }): boolean =>
  ['cancelled', 'deferred'].includes(status)

const tagsOf = (data: object): Map<string, unknown> =>
  new Map(Object.entries(data).filter(([, value]) => listSchema.safeParse(value).success))

/** Older files have no tags, and differ from our own only in the keys of their tasks. */
export function isTaskMaster(data: object): boolean {
  const list = listSchema.safeParse(data)
  if (!list.success) return tagsOf(data).size > 0
  const uses = (keys: string[]): boolean =>
    list.data.tasks.some((task) => keys.some((key) => key in task))
  return uses(TASK_MASTER_KEYS) && !uses(OWN_KEYS)
}

function chooseTag(
  data: object,
  wanted: string | undefined,
): { list: unknown; assumptions: string[] } {
  const tags = listSchema.safeParse(data).success ? new Map([['master', data]]) : tagsOf(data)
  const names = [...tags.keys()]
  const tag = wanted ?? (names.length === 1 ? names.join('') : 'master')
  const known = listInProse(
    names.map((name) => `"${name}"`),
    10,
  )
  if (!tags.has(tag))
    throw new ImportError('unknown-tag', `The file has no tag "${tag}". Choose among ${known}.`)
  const chose = wanted === undefined && names.length > 1
  return { list: tags.get(tag), assumptions: chose ? [`Read the tag "${tag}", of ${known}.`] : [] }
}

export function readTaskMaster(data: object, options: ImportOptions): Draft {
  const { list, assumptions } = chooseTag(data, options.tag)
  // The faults of each task take far more memory than the task, and one with no status is never left out.
  limitTasks(listSchema.parse(list).tasks.filter(({ status }) => !status))
  const all = inShape(z.object({ tasks: z.array(taskSchema) }), list, 'The Task Master file').tasks
  const wanted = all.filter((task) => !isSetAside(task))
  const { kept, assumptions: done } = withoutDone(
    wanted.map((task) => ({ ...task, done: isDone(task) })),
    options,
  )
  const allIds = new Set(all.map((task) => task.id))
  const keptIds = new Set(kept.map((task) => task.id))
  const tasks = kept.map((task) => ({
    id: task.id,
    title: task.title,
    description: describe(task, options),
    size: sizeOf(task),
    // An id that the file never had stays, so that validation reports it.
    dependsOn: dependenciesOf(task, allIds).filter(
      (other) => keptIds.has(other) || !allIds.has(other),
    ),
    acceptance: [task.testStrategy],
  }))

  const setAside = all.length - wanted.length
  const facts = [
    setAside > 0 &&
      `Left out ${count(setAside, 'cancelled or deferred task')}; nothing waits for them.`,
    kept.some(({ subtasks }) => subtasks?.length) &&
      'Subtasks are steps of their task, for one agent.',
    kept.some(({ complexity }) => complexity)
      ? 'Sizes follow complexity: S up to 3, L from 8, and otherwise M.'
      : 'Every task has size M.',
    NO_FILES,
  ]
  return {
    plan: { tasks },
    assumptions: [...assumptions, ...done, ...facts.filter((fact) => fact !== false)],
  }
}

/** `3.2` is a subtask of task 3. Among subtasks, a bare number is a sibling. */
function dependenciesOf(task: Task, ids: ReadonlySet<string>): string[] {
  const ofSubtasks = (task.subtasks ?? []).flatMap(({ dependencies }) => dependencies ?? [])
  return [
    ...(task.dependencies ?? []),
    ...ofSubtasks.filter((other) => other.includes('.')),
  ].flatMap((other) => {
    if (ids.has(other)) return [other]
    const parent = other.replace(/\..*/, '')
    return parent === task.id ? [] : [parent]
  })
}

function sizeOf({ complexity }: Task): Size {
  if (!complexity) return 'M'
  return complexity <= 3 ? 'S' : complexity >= 8 ? 'L' : 'M'
}

function describe(task: Task, { includeDone }: ImportOptions): string {
  const steps = (task.subtasks ?? [])
    .filter((step) => !isSetAside(step))
    .map((step) => {
      const title = `- ${step.title}${isDone(step) && !includeDone ? ' (already done)' : ''}`
      return [title, step.description, step.details, step.testStrategy].filter(Boolean).join('\n  ')
    })
  return [task.description, task.details, steps.join('\n')].filter(Boolean).join('\n\n')
}
