import type { RunRow } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import type { Tools } from '../../store/tools.ts'
import { agentOfCall } from '../../turns/follow-call.ts'
import { askReadOnly } from '../../turns/read-only.ts'
import { stopCalls } from '../../turns/stop-calls.ts'
import { releaseWorktree } from '../../workspace/worktrees.ts'
import { workOf } from '../../workspace/work.ts'
import { criteriaOf, reviewOf } from '../evidence.ts'
import { recordProgress } from '../rows.ts'
import { isActive, taskIsHalted } from '../state.ts'
import { ANSWER_SHAPE, readAnswer } from './answer.ts'
import { reviewerOf } from './owner.ts'
import { reviewPrompt } from './prompt.ts'

/** An answer that cannot be used is asked for once more, in a fresh session. */
const TRIES = 2

export const wantsReview = (run: RunRow, task: TaskRow): boolean =>
  reviewOf(task)?.is === 'wanted' && !taskIsHalted(run, task)

/**
 * Has the task's work reviewed, in a read-only session on a checkout of it. Where that has to wait,
 * this returns, and is called again. `choose` names the agent before each call.
 */
export async function reviewTask(
  tools: Tools<'store' | 'engine' | 'home' | 'env'>,
  id: string,
  choose: () => string,
  signal: AbortSignal,
): Promise<void> {
  const { store } = tools
  const task = store.tasks.require(id)
  const run = store.runs.require(task.runId)
  const owner = reviewerOf(id)
  const wanted = reviewOf(task)
  if (wanted?.is !== 'wanted' || !isActive(task) || run.cancelled) {
    await stopCalls(tools, run.id, owner)
    return releaseWorktree(tools, run.id, owner)
  }

  const { commit, tree } = workOf(task)
  const halted = (): boolean => {
    const now = store.tasks.require(id)
    return now.work?.tree !== tree || !wantsReview(store.runs.require(run.id), now)
  }
  const conclude = (review: NonNullable<TaskRow['review']>): void =>
    store.atomically(() => {
      if (store.tasks.require(id).review?.tree === tree) recordProgress(store, id, { review })
      releaseWorktree(tools, run.id, owner)
    })
  const prompt = await reviewPrompt(tools, run, task, wanted.earlier)
  let message = ''
  for (let round = 1; round <= TRIES; round++) {
    const key = `${owner}/${tree}.${round}`
    const turn = await askReadOnly(
      tools,
      run,
      {
        key,
        owner,
        kind: 'review',
        label: 'Review',
        prompt,
        schema: ANSWER_SHAPE,
        about: { commit, attempt: task.attempt, agent: choose, effort: run.settings.effort },
      },
      { signal, halted },
    )
    if (turn.kind === 'waiting') return
    const criteria = criteriaOf(task.task)
    const answer =
      turn.kind === 'done' &&
      (await readAnswer(run.repo, { tree, files: task.files, criteria }, turn.result.structured))
    const call = store.calls.of(run.id).findLast(({ turn }) => turn === key)
    if (answer && call)
      return conclude({ is: 'answered', tree, agent: agentOfCall(call), ...answer })
    message =
      turn.kind === 'failed'
        ? turn.message
        : 'The reviewer did not answer in the shape of a review.'
  }
  conclude({ is: 'failed', tree, message, earlier: wanted.earlier })
}
