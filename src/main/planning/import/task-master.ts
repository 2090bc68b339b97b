import { z } from 'zod'
import type { Size } from '../../../shared/plan/schema.ts'
import { count, listInProse, quoteTitle } from '../../../shared/wording.ts'
import { NO_FILES, withoutDone, type Draft, type ImportOptions } from './draft.ts'
import { ImportError } from './import-error.ts'
import { limitTasks } from './limits.ts'
import { linkTasks, nameAll, type Linked } from './links.ts'
import { inShape } from './shape.ts'
import { idSchema, statusSchema, textSchema, withDependencies } from './typed-values.ts'

const stepSchema = z.object({
  id: idSchema,
  title: z.string(),
  description: textSchema,
  details: textSchema,
  testStrategy: textSchema,
  status: statusSchema,
  dependencies: z.array(idSchema),
})
const taskSchema = stepSchema.extend({
  complexity: z.coerce.number().nullish().catch(null),
  subtasks: z.array(z.preprocess(withDependencies, stepSchema)).nullish(),
})
type Step = z.infer<typeof stepSchema>
type Task = z.infer<typeof taskSchema>

const listSchema = z.object({ tasks: z.array(z.record(z.string(), z.unknown())) })
const OWN_KEYS = ['dependsOn', 'writes', 'reads', 'size']
const TASK_MASTER_KEYS = ['dependencies', 'status', 'details', 'testStrategy', 'subtasks']

const isDone = ({ status }: { status: string }): boolean =>
  ['done', 'complete', 'completed'].includes(status)
const isSetAside = ({ status }: { status: string }): boolean =>
  ['cancelled', 'canceled', 'deferred'].includes(status)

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
  const all = inShape(
    z.object({ tasks: z.array(z.preprocess(withDependencies, taskSchema)) }),
    list,
    'The Task Master file',
  ).tasks
  const wanted = all.filter((task) => !isSetAside(task))
  const { kept, assumptions: done } = withoutDone(
    wanted.map((task) => ({ ...task, done: isDone(task) })),
    options,
  )
  const ids = new Set(all.map((task) => task.id))
  const keptIds = new Set(kept.map((task) => task.id))
  const links = linkTasks(
    all.map((task): Linked => ({
      id: task.id,
      fate: isSetAside(task) ? 'aside' : keptIds.has(task.id) ? 'kept' : 'done',
      stated: task.dependencies
        .filter((other) => ids.has(other) || !other.includes('.'))
        .map((other) => taskOf(other, ids)),
      derived: [
        ...task.dependencies.map((other) => taskOf(other, ids)),
        ...outerNeeds(task, ids).filter((other) => ids.has(other)),
      ],
    })),
  )
  const tasks = kept.map((task) => ({
    id: task.id,
    title: task.title,
    description: describe(task, options),
    size: sizeOf(task),
    dependsOn: [...(links.dependsOn.get(task.id) ?? [])],
    acceptance: [task.testStrategy],
  }))

  const setAside = all.filter(isSetAside).map((task) => task.id)
  const stepsOf = (tasks: readonly Task[], test: (step: Step) => boolean): string[] =>
    tasks.flatMap((task) => (task.subtasks ?? []).filter(test).map((step) => fullId(task, step.id)))
  const facts = [
    ...nameAll(`Left out ${count(setAside.length, 'cancelled or deferred task')}`, setAside),
    ...nameAll('Left out a cancelled or deferred subtask', stepsOf(kept, isSetAside)),
    ...nameAll(
      'Left out with its finished task, though not marked as done',
      stepsOf(
        wanted.filter((task) => !keptIds.has(task.id)),
        (step) => !isDone(step) && !isSetAside(step),
      ),
    ),
    ...links.assumptions,
    ...nameAll(
      "Dropped a subtask's dependency on an id that the file lacks",
      kept.flatMap((task) =>
        outerNeeds(task, ids)
          .filter((other) => !ids.has(other))
          .map((other) => `${task.id} on ${other}`),
      ),
    ),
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

const bare = (reference: string): string => reference.replace(/^(?:task\s*)?#?(?=\d)/i, '')

/** `3.2` is a subtask of task 3, and people write `Task 3` and `#3`. */
const taskOf = (reference: string, ids: ReadonlySet<string>): string =>
  ids.has(reference) ? reference : bare(reference).replace(/\..*/, '')

const fullId = (task: Task, id: string): string => (id.includes('.') ? id : `${task.id}.${id}`)

const siblingOf = (task: Task, step: Step, reference: string): Step | undefined =>
  task.subtasks?.find(
    (other) => other !== step && fullId(task, other.id) === fullId(task, reference),
  )

/** The tasks that a task's subtasks need. A bare number is a sibling if there is one, and else a task. */
const outerNeeds = (task: Task, ids: ReadonlySet<string>): string[] =>
  (task.subtasks ?? [])
    .filter((step) => !isSetAside(step))
    .flatMap((step) => step.dependencies.filter((other) => !siblingOf(task, step, other)))
    .map((other) => taskOf(other, ids))

function sizeOf({ complexity }: Task): Size {
  if (!complexity) return 'M'
  return complexity <= 3 ? 'S' : complexity >= 8 ? 'L' : 'M'
}

function describe(task: Task, { includeDone }: ImportOptions): string {
  const steps = (task.subtasks ?? [])
    .filter((step) => !isSetAside(step))
    .map((step, at, listed) => {
      // The order of the list already says what comes after an earlier step.
      const later = step.dependencies
        .flatMap((other) => siblingOf(task, step, other) ?? [])
        .filter((sibling) => listed.indexOf(sibling) > at)
      const after =
        later.length > 0 ? ` (after ${listInProse(later.map(quoteTitle), Infinity)})` : ''
      const title = `- ${step.title}${isDone(step) && !includeDone ? ' (already done)' : after}`
      return [title, step.description, step.details, step.testStrategy].filter(Boolean).join('\n  ')
    })
  return [task.description, task.details, steps.join('\n')].filter(Boolean).join('\n\n')
}
