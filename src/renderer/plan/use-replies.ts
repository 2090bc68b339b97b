import type { Answer } from '../../shared/plan/answers.ts'
import type { Plan } from '../../shared/plan/schema.ts'
import type { PlanView, VersionView } from '../../shared/views/review.ts'
import { useDraft } from '../state/use-draft.ts'

interface Reply extends Answer {
  version: number
  /** How many versions there were when it was sent. It is spent once there are more. */
  sentAmong?: number
}

export interface Replies {
  /** What the question's box holds. */
  to: (question: Plan['questions'][number]) => string
  set: (question: string, answer: string) => void
  /** Those that differ from what the version says. */
  changed: Answer[]
  /** They stay in their boxes until a version comes of them, so a failed refinement loses nothing. */
  markSent: () => void
  /** Hands them to the version that an edit of this one is about to become. */
  passOn: () => void
  loaded: boolean
}

/** What the conductor has typed in answer to the questions of one version. It outlives a restart. */
export function useReplies(runId: string, view: PlanView, version: VersionView): Replies {
  const [stored, store, loaded] = useDraft<Reply[] | null>(runId, 'plan-answers', null)
  // Version 0.1.0 kept them with the unsent constraints, for no version in particular.
  const [old] = useDraft<{ answers?: [string, string][] } | null>(runId, 'plan-feedback', null)
  const all: Reply[] =
    stored ??
    (old?.answers ?? []).map(([question, answer]) => ({
      question,
      answer,
      version: view.current ?? 0,
    }))

  const among = view.versions.length
  const { own = [], others = [] } = Object.groupBy(
    all.filter(({ sentAmong = among }) => sentAmong === among),
    (reply) => (reply.version === version.number ? 'own' : 'others'),
  )
  const typed = new Map(own.map(({ question, answer }) => [question, answer]))
  const keep = (answers: Map<string, string>, place: Omit<Reply, keyof Answer>): void =>
    store([
      ...others,
      ...[...answers].map(([question, answer]) => ({ question, answer, ...place })),
    ])

  return {
    to: ({ text, assumed }) => typed.get(text) ?? assumed,
    set: (question, answer) =>
      keep(new Map(typed).set(question, answer), { version: version.number }),
    changed: version.plan.questions.flatMap(({ text, assumed }) => {
      const answer = typed.get(text)?.trim()
      return answer && answer !== assumed ? [{ question: text, answer }] : []
    }),
    markSent: () => keep(typed, { version: version.number, sentAmong: among }),
    passOn: () => keep(typed, { version: among + 1 }),
    loaded,
  }
}
