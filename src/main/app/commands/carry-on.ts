import { planSchema } from '../../../shared/plan/schema.ts'
import { count } from '../../../shared/wording.ts'
import { approvedPlan, conductorState } from '../../planning/conductor-state.ts'
import { recordEvent } from '../../store/history.ts'
import type { CommentRow, RunRow } from '../../store/rows/run.ts'
import type { TaskDraft } from '../../tasks/append.ts'
import { type Backend, decide } from '../backend.ts'
import { startRun } from './start.ts'

export interface FollowUp {
  draft: TaskDraft
  comments: CommentRow[]
}

/** A cancelled run takes no more tasks, so its follow-ups are a new run on the work that had landed. */
export async function carryOn(
  backend: Backend,
  run: RunRow,
  followUps: FollowUp[],
): Promise<{ runId: string }> {
  const { store } = backend
  const { repo, base, head } = run
  const idAt = (index: number): string => `follow-up-${index + 1}`
  const covered = followUps.flatMap(({ draft }) => draft.covers ?? [])
  const state = conductorState(backend, run.id)
  const { requirements, decisions, questions } = approvedPlan(state)
  const plan = planSchema.parse({
    title: run.title,
    requirements: requirements.filter(({ id }) => covered.includes(id)),
    decisions,
    questions,
    tasks: followUps.map(({ draft }, index) => ({ id: idAt(index), size: 'S', ...draft })),
  })
  const { runId } = await startRun(backend, {
    repo: repo.root,
    spec: store.index.spec(run.id),
    base: base.branch ?? base.commit,
    landed: head === base.commit ? undefined : { base: base.commit, head },
    brought: { plan, assumptions: [] },
    inherited: {
      title: run.title,
      constraints: state.constraints.filter(({ taskId }) => taskId === null),
    },
    settings: { ...run.settings, requireReview: false },
    commands: run.commands,
    consent: true,
  })
  decide(backend, run.id, () => {
    for (const [index, { comments }] of followUps.entries())
      for (const comment of comments) {
        store.comments.remove(comment.id)
        store.comments.put({ ...comment, runId, taskId: idAt(index) })
      }
    recordEvent(store, { runId }, `It makes the changes that were requested of run ${run.id}.`)
    return `Requested changes, as ${count(followUps.length, 'task')} of the new run ${runId}.`
  })
  return { runId }
}
