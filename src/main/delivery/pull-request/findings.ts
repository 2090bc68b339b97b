import type {
  ForgeCheck,
  ForgeThread,
  PullRequestView,
} from '../../../shared/views/pull-request.ts'
import type { PullRequestRow } from '../../store/rows/pull-request.ts'
import type { TaskRow } from '../../store/rows/task.ts'

// What the forge shows, beside the tasks that were made of it. A task's origin is what makes it "once".

/** The jobs of a matrix, "test (ubuntu, 22)" and "test (macos, 22)", mostly fail for one cause. */
const familyOf = ({ name }: ForgeCheck): string => name.replace(/ \(.*\)$/, '')

function taskOfCheck(
  tasks: readonly TaskRow[],
  head: string,
  check: ForgeCheck,
): TaskRow | undefined {
  return tasks.find(
    ({ origin }) => origin.kind === 'ci' && origin.head === head && origin.job === familyOf(check),
  )
}

/** The failing checks that have no task, by family. A family waits until all of it has ended. */
export function failuresDue(
  { seen }: PullRequestRow,
  tasks: readonly TaskRow[],
): [string, ForgeCheck[]][] {
  if (!seen) return []
  return [...Map.groupBy(seen.checks, familyOf)].flatMap(([family, checks]) => {
    const failed = checks.filter(
      (check) => check.result === 'failed' && !taskOfCheck(tasks, seen.head, check),
    )
    const hasEnded = checks.every(({ result }) => result !== 'running')
    return hasEnded && failed.length > 0 ? [[family, failed]] : []
  })
}

export const REPLY = /^Addressed in [0-9a-f]{40,64}\./

/** What a task may quote: up to where the conductor has chosen, and otherwise what writers said. */
export function commentsToActOn(
  { chosen }: PullRequestRow,
  thread: Pick<ForgeThread, 'id' | 'comments'>,
): ForgeThread['comments'] {
  const upTo = chosen.find((choice) => choice.thread === thread.id)?.upTo
  const lastChosen = thread.comments.findIndex(({ url }) => url === upTo)
  return thread.comments.filter(({ canPush }, index) => canPush || index <= lastChosen)
}

const GIVEN_UP: TaskRow['state']['is'][] = ['skipped', 'dropped', 'undone']

function standingOf(
  row: PullRequestRow,
  thread: ForgeThread,
  task: TaskRow | undefined,
): PullRequestView['threads'][number]['standing'] {
  if (row.chosen.some((choice) => choice.thread === thread.id)) return 'due'
  if (!task) return thread.comments[0]?.canPush ? 'due' : 'yours'
  const { state, origin } = task
  const gaveNothing = state.is === 'landed' ? !state.change : GIVEN_UP.includes(state.is)
  // There is no commit to name, and only a person can say why.
  if (gaveNothing) return 'yours'
  if (!row.replied.includes(task.id)) return 'taken'
  // Whether a word that the task has not heard is thanks or a new wish is for the conductor to tell.
  const heard = thread.comments.findIndex(
    ({ url }) => origin.kind === 'thread' && url === origin.upTo,
  )
  const later = thread.comments.slice(heard < 0 ? -1 : heard + 1)
  return later.length > 0 && later.every(({ text }) => REPLY.test(text)) ? 'answered' : 'yours'
}

export function pullRequestView(row: PullRequestRow, tasks: readonly TaskRow[]): PullRequestView {
  const { url, seen, following, note, failed } = row
  // The checks of an earlier push say nothing of this one.
  const current = seen?.head === row.pushed || seen?.state !== 'open' ? seen : null
  return {
    url,
    state: seen?.state ?? 'open',
    readAt: seen?.at ?? null,
    conflicts: current?.conflicts ?? false,
    checks: (current?.checks ?? []).map((check) => ({
      name: check.name,
      result: check.result,
      url: check.url,
      taskId: taskOfCheck(tasks, current?.head ?? '', check)?.task.id ?? null,
    })),
    threads: (seen?.threads ?? []).flatMap((thread) => {
      const { isResolved, ...shown } = thread
      const task = tasks.findLast(
        ({ origin }) => origin.kind === 'thread' && origin.id === thread.id,
      )
      const standing = standingOf(row, thread, task)
      return isResolved ? [] : { ...shown, standing, taskId: task?.task.id ?? null }
    }),
    following: following && {
      round: following.round,
      rounds: following.rounds,
      nextAt: following.nextAt,
    },
    note,
    failed,
  }
}
