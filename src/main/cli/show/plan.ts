import { type Constraint, describeProtection } from '../../../shared/plan/constraints.ts'
import { KnownPaths, type RepositoryFiles } from '../../../shared/plan/known-paths.ts'
import { lostPassages } from '../../../shared/plan/passages.ts'
import type { Plan } from '../../../shared/plan/schema.ts'
import { scorePlan } from '../../../shared/plan/score.ts'
import { followTasks, strayConstraints } from '../../../shared/plan/task-constraints.ts'
import type { PlanView, VersionView } from '../../../shared/views/review.ts'
import type { RunView } from '../../../shared/views/run.ts'
import { count } from '../../../shared/wording.ts'
import { showScore, showWaves } from './score.ts'
import { bullets, paragraph, section, styled, type Line } from './text.ts'
import { duration } from './time.ts'

const adviceNote: Line = [
  styled(
    'dim',
    '  To protect a path that is not there yet, begin it with ./ as in "do not touch ./vendor/".',
  ),
]

const landedIn = ({ tasks }: RunView): string[] =>
  tasks.filter(({ status }) => status === 'landed').map(({ id }) => id)

/** The run's constraints, on the tasks of one of its versions. */
export function constraintsOf(view: PlanView, plan: Plan, run: RunView): Constraint[] {
  const current = view.versions.find(({ number }) => number === view.current)
  return followTasks(view.constraints, current?.plan ?? plan, plan, landedIn(run))
}

/** One version of a plan, with all that a review of it needs. */
export function showPlan(
  view: PlanView,
  { plan, number }: VersionView,
  run: RunView,
  files: RepositoryFiles | null,
): Line[] {
  const known = files && new KnownPaths(files, plan)
  const score = scorePlan(plan, run.settings.agents)
  const constraints = constraintsOf(view, plan, run)
  const strays = run.reviewId === null ? [] : strayConstraints(constraints, plan, landedIn(run))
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
      bullets(
        plan.questions.map(
          ({ text, assumed, answered }, index) =>
            `${index + 1}. ${text}\n${answered ? 'You answered' : 'Assumed'}: ${assumed}`,
        ),
      ),
    ),
    ...section('Lost or reworded from your document', bullets(lostPassages(view.passages, plan))),
    ...showAssumptions(view.assumptions),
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
        constraints.map(
          (one, index) =>
            `${index + 1}. ${one.taskId === null ? '' : `For ${one.taskId}: `}${one.text}\n${describeProtection(one, known)}`,
        ),
      ),
    ),
    ...(view.constraints.some(({ protect }) => protect.length === 0) ? [adviceNote] : []),
    ...strays.flatMap((stray) => {
      const at = constraints.indexOf(stray) + 1
      return paragraph(
        `Constraint ${at} has lost its task. Before approving: downbeat constrain ${run.id} --plan-version ${number} --move ${at} [--task ID], or --drop ${at}`,
        '  ',
      )
    }),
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

export function describeVersion({
  number,
  origin,
  basedOn,
  plan,
  score,
  discarded,
}: VersionView): string {
  const from = basedOn === null ? '' : ` from version ${basedOn}`
  const facts = `Version ${number}, ${origin}${from}: ${count(plan.tasks.length, 'task')}, score ${score}.`
  return discarded === null ? facts : `${facts} Discarded: ${discarded}`
}

export const showAssumptions = (assumptions: string[]): Line[] =>
  section('Assumed in reading the plan', bullets(assumptions))
