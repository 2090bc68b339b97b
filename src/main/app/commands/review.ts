import type { Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { withoutReplacedAnswers } from '../../../shared/plan/answers.ts'
import { normalizePlan } from '../../../shared/plan/normalize.ts'
import { validatePlan } from '../../../shared/plan/validate.ts'
import type { ReviewAnswer } from '../../../shared/views/review.ts'
import type { ReviewAnswer as GraphAnswer } from '../../conductor/review.ts'
import type { ConductorState } from '../../conductor/state.ts'
import { readProvider } from '../../capacity/providers.ts'
import { conductorState, type Downbeat } from '../../planning/conductor-state.ts'
import { isReplanning, stopRefining } from '../../runs/drive/planner.ts'
import { act, type Backend, decide, refuseIfCancelled, requireRun } from '../backend.ts'
import { requireProviders } from '../preflight.ts'
import { openReview } from '../views/status.ts'
import { conductorOf } from '../views/summary.ts'
import { providersOf } from './start.ts'
import { giveUpReplan } from './steering.ts'

export const reviewHandlers = (backend: Backend): Handlers<'run.review' | 'run.stopRefining'> => ({
  async 'run.review'({ runId, reviewId, answer }) {
    const { store, engine, surface } = backend
    const { settings, repo } = requireRun(backend, runId)
    const state = conductorState(backend, runId)
    if (answer.action === 'approve') {
      const plan = answer.plan
        ? normalizePlan(answer.plan)
        : state.versions[(answer.version ?? state.current) - 1]?.plan
      const needed = plan && validatePlan(plan).length === 0 ? providersOf(plan, settings) : []
      await requireProviders(
        backend,
        needed.filter((id) => readProvider(store, id).status?.problem !== null),
        repo.root,
      )
    }
    decide(backend, runId, (run) => {
      refuseIfCancelled(run)
      if (run.keepPlan || openReview(conductorOf(backend, runId)) !== reviewId) {
        throw new InputError(
          'That review has been answered already, or the plan has changed since. Nothing was done.',
        )
      }
      if (answer.action === 'reject' && isReplanning(run)) return giveUpReplan(backend, runId)
      refuseUnknownQuestions(answer, state)
      const result = engine.signal(runId, reviewId, forTheGraph(answer), surface)
      if (!result.ok) throw new InputError(result.message)
      store.runs.patch(runId, { refineFailure: null, paused: false })
      return describe(answer, state)
    })
  },

  'run.stopRefining': ({ runId }) =>
    act(backend, runId, 'stopRefining', () => {
      backend.store.runs.patch(runId, { stopRefining: true, paused: false })
      stopRefining(backend, runId)
      return 'Stopped the refinement.'
    }),
})

function refuseUnknownQuestions(answer: ReviewAnswer, state: ConductorState<Downbeat>): void {
  if (answer.action !== 'refine') return
  const { version = state.current, answers = [] } = answer
  const asked = state.versions[version - 1]?.plan.questions.map(({ text }) => text)
  const unknown = asked && answers.find(({ question }) => !asked.includes(question))
  if (unknown) throw new InputError(`Version ${version} does not ask “${unknown.question}”.`)
}

function forTheGraph(answer: ReviewAnswer): GraphAnswer<Downbeat> {
  if (answer.action === 'reject') return answer
  if (answer.action === 'refine') {
    const { constraints, ...rest } = answer
    return { ...rest, replaceConstraints: withoutReplacedAnswers(constraints, rest.answers) }
  }
  const { constraints: replaceConstraints, ...rest } = answer
  return { ...rest, replaceConstraints, plan: rest.plan && normalizePlan(rest.plan) }
}

function describe(
  answer: ReviewAnswer,
  { current, constraints }: ConductorState<Downbeat>,
): string {
  switch (answer.action) {
    case 'approve':
      return answer.plan
        ? 'Approved the plan with your edits.'
        : `Approved version ${answer.version ?? current}.`
    case 'edit':
      return answer.plan ? 'Edited the plan.' : 'Changed the constraints.'
    case 'reject':
      return 'Rejected the plan.'
    case 'refine': {
      const added = answer.constraints.filter(
        ({ text }) => !constraints.some((known) => known.text === text),
      )
      const words = [
        ...added.map(({ text }) => `“${text}”`),
        ...(answer.answers ?? []).map((one) => `“${one.answer}” in answer to “${one.question}”`),
      ]
      return `Asked for a refinement${words.length > 0 ? `: ${words.join(', ')}` : '.'}`
    }
  }
}
