import { code, paragraphs } from '../../shared/markdown.ts'
import { type Answer, answersOf } from '../../shared/plan/answers.ts'
import type { Constraint } from '../../shared/plan/constraints.ts'
import { coverage } from '../../shared/plan/coverage.ts'
import type { Plan, PlanTask } from '../../shared/plan/schema.ts'
import { scorePlan } from '../../shared/plan/score.ts'
import { validatePlan, type PlanRules } from '../../shared/plan/validate.ts'
import { listInProse } from '../../shared/wording.ts'
import { renderPrompt } from '../prompts/prompt-template.ts'
import { listErrors } from './check-plan.ts'

export interface PlanRequest {
  /** Where prompt templates may be overridden. */
  repoPath: string
  spec: string
  agents: number
  constraints: readonly Constraint[]
  /** The commands that every task must pass. */
  checks: readonly string[]
  /** What task agents may run, if not everything. */
  allowed?: string
  /** The repository's own protected globs. */
  protect?: readonly string[]
  /** Markdown, as `loadLessons` gives it. */
  lessons?: string
  /** The runs that will be done before this one starts, the earliest first, with their tasks so far. */
  before?: readonly { title: string; tasks: readonly Pick<PlanTask, 'title' | 'writes'>[] }[]
  /** Present when the rest of a run is planned again. */
  replan?: {
    landed: readonly { id: string; title: string; summary?: string }[]
    failed: readonly { id: string; title: string; reason: string }[]
    /** The plan that was running, whose decisions the landed code follows. */
    previous?: Plan
    note?: string
  }
}

export interface RefineRequest extends PlanRequest {
  plan: Plan
  /** A person sent the plan back, so the constraints matter and the score does not. */
  byPerson: boolean
  /** What they have just answered, which the plan does not follow yet. */
  answers?: readonly Answer[]
  /** Why earlier refinements of this plan were not kept, so that the next differs from them. */
  discarded?: readonly string[]
}

export const rulesOf = (request: PlanRequest): PlanRules => ({
  constraints: request.constraints,
  protect: request.protect,
  takenIds: request.replan?.landed.map(({ id }) => id),
})

/** The plan that a request starts from, and all that a person has answered about it. */
export function basisOf(request: PlanRequest | RefineRequest): { plan?: Plan; answers: Answer[] } {
  if ('plan' in request)
    return { plan: request.plan, answers: answersOf(request.plan, request.answers) }
  const plan = request.replan?.previous
  return { plan, answers: answersOf(plan) }
}

export const planPrompt = (request: PlanRequest): string =>
  renderPrompt('plan', request.repoPath, commonValues(request))

export function refinePrompt(request: RefineRequest): string {
  const { repoPath, byPerson, plan } = request
  // The planner copies the shape that it is shown, and that of its answer has no `answered`.
  const questions = plan.questions.map(({ text, assumed }) => ({ text, assumed }))
  return renderPrompt('refine', repoPath, {
    ...commonValues(request),
    plan: JSON.stringify({ ...plan, questions }, null, 1),
    score: describeScore(request),
    goal: renderPrompt(byPerson ? 'refine-for-person' : 'refine-for-score', repoPath, {}).trim(),
  })
}

export const correctPrompt = (
  repoPath: string,
  request: string,
  answer: unknown,
  errors: readonly string[],
): string =>
  renderPrompt('correct', repoPath, {
    request: request.trim(),
    answer: JSON.stringify(answer ?? null, null, 1),
    errors: listErrors(errors),
  })

const list = (lead: string, items: readonly string[]): string =>
  items.length === 0
    ? ''
    : `${lead}\n\n${items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n')}`

function commonValues(request: PlanRequest): Record<string, string | number> {
  const { spec, agents, checks, constraints, protect = [], lessons, replan, repoPath } = request
  const { answers } = basisOf(request)
  const context = paragraphs(
    list('## Checks\n\nThese must pass for every task:', checks.map(code)) ||
      '## Checks\n\nThe repository has none, so each acceptance must say how the agent can see that its work is right.',
    request.allowed &&
      `## What task agents may run\n\n${request.allowed} Where the spec leaves a choice, plan work that needs no permission. Otherwise name what it needs in the task.`,
    list(
      '## Constraints\n\nThe person who reviews the plan requires:',
      constraints.map(describeConstraint),
    ),
    list(
      '## Answers\n\nThe person who reviews the plan has answered these questions. Each answer replaces whatever was assumed or answered before: follow it through the requirements, decisions and tasks. Keep the question word for word, with the answer in `assumed`.',
      answers.map(({ question, answer }) => `${question} Answer: ${answer}`),
    ),
    list('## Protected paths\n\nNo task may write these:', protect.map(code)),
    lessons && `## Lessons from earlier work in this repository\n\n${lessons}`,
    describeBefore(request.before ?? []),
    replan && describeReplan(replan, answers),
  )
  return { spec, agents, context, rules: renderPrompt('plan-rules', repoPath, {}).trim() }
}

function describeConstraint({ text, protect, taskId }: Constraint): string {
  const scope = taskId === null ? '' : `For the task "${taskId}": `
  const who = taskId === null ? 'no task may' : 'it may not'
  const enforced =
    protect.length > 0 ? ` (Enforced: ${who} write ${protect.map(code).join(', ')}.)` : ''
  return scope + text + enforced
}

const MOST_TASKS_BEFORE = 40

function describeBefore(runs: NonNullable<PlanRequest['before']>): string {
  const items = runs.map(({ title, tasks }) => {
    const shown = tasks.slice(0, MOST_TASKS_BEFORE).map(({ title, writes }) => {
      const files = writes.length > 0 ? ` (${listInProse(writes.map(code), 8)})` : ''
      return `- ${title}${files}`
    })
    const more = tasks.length - shown.length
    return [title, ...shown, ...(more > 0 ? [`- and ${more} more`] : [])].join('\n')
  })
  return (
    list(
      '## Work that comes first\n\nYour plan starts once this is done, though the repository may not show it yet. Build on it, and plan none of it again:',
      items,
    ) || ''
  )
}

function describeReplan(
  { landed, failed, previous, note }: NonNullable<PlanRequest['replan']>,
  answers: readonly Answer[],
): string {
  const tried = new Set([...landed, ...failed].map(({ id }) => id))
  const unfinished = (previous?.tasks ?? []).filter(({ id }) => !tried.has(id))
  const standing =
    failed.length + unfinished.length > 0 || !previous
      ? 'An earlier plan for this spec stopped part of the way.'
      : 'Every task of an earlier plan for this spec has landed, and more is wanted.'
  return paragraphs(
    `## Work so far\n\n${standing} Plan only what remains, and list only the requirements that are not yet met.`,
    list(
      'These tasks have landed. Build on their code, do not repeat them, and do not use their ids:',
      landed.map(
        ({ id, title, summary }) => `${code(id)} ${title}${summary ? `: ${summary}` : ''}`,
      ),
    ),
    list(
      'These failed, and none of their changes landed. Find the cause and take another way, since the same task would fail again:',
      failed.map(({ id, title, reason }) => `${code(id)} ${title}: ${reason}`),
    ),
    list(
      'These were planned and not finished:',
      unfinished.map(({ id, title, description }) => `${code(id)} ${title}: ${description}`),
    ),
    list(
      'The landed code follows these decisions. Carry over those that still hold:',
      previous?.decisions ?? [],
    ),
    list(
      'These questions are settled:',
      (previous?.questions ?? [])
        .filter(({ text }) => !answers.some(({ question }) => question === text))
        .map(({ text, assumed }) => `${text} ${assumed}`),
    ),
    note && `The person who asked for a new plan says: ${note}`,
  )
}

function describeScore(request: RefineRequest): string {
  const { plan, agents, discarded = [] } = request
  const score = scorePlan(plan, agents)
  const ideal = Number(score.ideal.toFixed(2))
  return paragraphs(
    `It scores ${score.parallelizationScore} of 100. Its work is ${score.work}; it would finish at ${score.time}, and the best conceivable is ${ideal}. The critical path is ${score.criticalPath.join(' → ')}.`,
    list(
      'Its waves:',
      score.waves.map((wave, index) => `Wave ${index + 1}: ${wave.join(', ')}`),
    ),
    list(
      'What costs points:',
      score.findings.map(
        ({ points, message, taskIds }) => `${points} points: ${message} (${taskIds.join(', ')})`,
      ),
    ),
    list(
      'No task covers:',
      coverage(plan).uncovered.map(({ id, text }) => `${id}: ${text}`),
    ),
    list(
      'It now breaks these rules:',
      validatePlan(plan, rulesOf(request)).map(({ message }) => message),
    ),
    list('Earlier refinements were discarded, so try something else:', discarded),
  )
}
