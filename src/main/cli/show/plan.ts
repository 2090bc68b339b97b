import { lostPassages } from '../../../shared/plan/passages.ts'
import { scorePlan } from '../../../shared/plan/score.ts'
import type { PlanView, VersionView } from '../../../shared/views/review.ts'
import { count } from '../../../shared/wording.ts'
import { showScore, showWaves } from './score.ts'
import { bullets, paragraph, section, styled, type Line } from './text.ts'
import { duration } from './time.ts'

const adviceNote: Line = [
  styled(
    'dim',
    '  Advice is not enforced. To protect a folder, write it as a path: "do not touch src/".',
  ),
]

/** One version of a plan, with all that a review of it needs. */
export function showPlan(view: PlanView, { plan, number }: VersionView, agents: number): Line[] {
  const score = scorePlan(plan, agents)
  const covered = new Set(plan.tasks.flatMap(({ covers }) => covers))
  const { pace } = view
  const forecast =
    pace &&
    `About ${duration(score.time * pace.low)} to ${duration(score.time * pace.high)}, going by ${count(pace.tasks, 'task')} finished here.`
  return [
    [styled('bold', plan.title || 'Plan'), styled('dim', `  version ${number}`)],
    ...paragraph(plan.summary),
    ...section(
      'Questions',
      bullets(plan.questions.map(({ text, assumed }) => `${text}\nAssumed: ${assumed}`)),
    ),
    ...section('Lost or reworded from your document', bullets(lostPassages(view.passages, plan))),
    ...section('Assumed in reading the plan', bullets(view.assumptions)),
    ...section(
      'Requirements',
      bullets(
        plan.requirements.map(
          ({ id, text }) => `${id} ${text}${covered.has(id) ? '' : ' (no task covers this)'}`,
        ),
      ),
    ),
    ...section('Decisions', bullets(plan.decisions)),
    ...section(
      'Constraints',
      bullets(
        view.constraints.map(
          ({ text, protect }) =>
            `${text} (${protect.length > 0 ? `enforced: ${protect.join(', ')}` : 'advice'})`,
        ),
      ),
    ),
    ...(view.constraints.some(({ protect }) => protect.length === 0) ? [adviceNote] : []),
    ...showWaves(plan, score),
    ...showScore(score),
    ...paragraph(view.stoppedBecause ?? '', '  '),
    ...paragraph(forecast ?? '', '  '),
    ...section(
      'Versions',
      view.versions.length > 1 ? bullets(view.versions.map(describeVersion)) : [],
    ),
  ]
}

export function describeVersion({ number, origin, plan, score, discarded }: VersionView): string {
  const facts = `Version ${number}, ${origin}: ${count(plan.tasks.length, 'task')}, score ${score}.`
  return discarded === null ? facts : `${facts} Discarded: ${discarded}`
}
