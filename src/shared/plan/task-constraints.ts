import type { Constraint } from './constraints.ts'
import type { Plan, PlanTask } from './schema.ts'

type Likeness = (one: PlanTask, other: PlanTask) => boolean

const sameId: Likeness = (one, other) => one.id === other.id
const sameTitle: Likeness = (one, other) => one.title.toLowerCase() === other.title.toLowerCase()
const sameFiles: Likeness = ({ writes }, other) =>
  writes.length > 0 &&
  writes.length === other.writes.length &&
  writes.every((path) => other.writes.includes(path))

/** The strongest first. An id alone is weak, since a planner that renumbers gives it to another task. */
const LIKENESSES: Likeness[] = [
  (one, other) => sameId(one, other) && sameTitle(one, other),
  sameTitle,
  (one, other) => sameId(one, other) && sameFiles(one, other),
  sameFiles,
  sameId,
]

/** The one task of `to` that this one has become. Of a task that was split or merged there is none. */
function successorOf(task: PlanTask, from: Plan, to: Plan): PlanTask | undefined {
  const others = from.tasks.filter((other) => other !== task)
  const isAnother = (candidate: PlanTask): boolean =>
    others.some(
      (other) =>
        sameTitle(other, candidate) && (sameId(other, candidate) || !sameTitle(task, candidate)),
    )
  return LIKENESSES.map((alike) =>
    to.tasks.filter((candidate) => alike(task, candidate) && !isAnother(candidate)),
  ).find((matches) => matches.length === 1)?.[0]
}

/** Constraints on the tasks of one version, as they apply to another. `landed` tasks keep theirs. */
export const followTasks = (
  constraints: readonly Constraint[],
  from: Plan,
  to: Plan,
  landed: readonly string[] = [],
): Constraint[] =>
  constraints.map((constraint) => {
    if (constraint.taskId === null || landed.includes(constraint.taskId)) return constraint
    const task = from.tasks.find(({ id }) => id === constraint.taskId)
    if (!task) {
      const found = to.tasks.find(({ title }) => title === constraint.taskId)
      return found ? { ...constraint, taskId: found.id } : constraint
    }
    // A task that is gone is named by its title if its id would bind a stranger.
    const gone = to.tasks.some((other) => sameId(task, other)) ? task.title : task.id
    const taskId = successorOf(task, from, to)?.id ?? gone
    return taskId === task.id ? constraint : { ...constraint, taskId }
  })

/** Those whose task the plan does not have. They would reach no agent, so a person must place them. */
export const strayConstraints = (
  constraints: readonly Constraint[],
  { tasks }: Plan,
  landed: readonly string[] = [],
): Constraint[] =>
  constraints.filter(
    ({ taskId }) =>
      taskId !== null && !landed.includes(taskId) && !tasks.some(({ id }) => id === taskId),
  )

export const describeStray = ({ text, taskId }: Constraint): string =>
  `The constraint “${text}” is for the task "${taskId}", which this plan does not have. Move it or remove it.`
