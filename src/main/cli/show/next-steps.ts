import { code } from '../../../shared/markdown.ts'
import type { Notice, RunView } from '../../../shared/views/run.ts'
import type { TaskAction, TaskView } from '../../../shared/views/task.ts'
import { hintWord } from '../../process/shell-word.ts'
import { type Line, section, styled, table } from './text.ts'

/** A command, without the program's name, and what it is for. */
type Step = [command: string, purpose: string]

/** What the conductor can do about the run as it stands, other than the command `justRun`. */
export function showNextSteps(run: RunView, justRun = ''): Line[] {
  const steps = new Map([
    ...forOutcome(run),
    ...forRun(run),
    ...forFork(run),
    ...forQueue(run),
    ...forPullRequest(run),
    ...run.notices.flatMap((notice) => forNotice(run.id, notice)),
    ...run.tasks.flatMap((task) => forTask(run.id, task)),
  ])
  steps.delete(justRun)
  return section('Next', showSteps([...steps]))
}

/** The answers to a task's request, for whoever watches the run while its agent waits. */
export const showAnswers = (runId: string, task: TaskView): Line[] =>
  showSteps(forRequest(runId, task))

export const showOffers = (runId: string, notice: Notice): Line[] =>
  showSteps(forNotice(runId, notice))

const showSteps = (steps: Step[]): Line[] =>
  table(
    steps.map(([command, purpose]) => [`downbeat ${command}`, styled('dim', `# ${purpose}`)]),
    '  ',
  )

function forOutcome({ id, outcome, delivery, head }: RunView): Step[] {
  if (!outcome || (delivery?.state === 'delivered' && delivery.head === head)) return []
  const steps: Step[] = [
    [`report ${id}`, 'read this before merging'],
    [`diff ${id}`, 'print the changes as a patch'],
  ]
  if (outcome.fixes > 0) steps.push([`fix ${id}`, 'turn what is unmet into tasks'])
  if (outcome.closing.state !== 'current' && outcome.closing.state !== 'working')
    steps.push([`report ${id} --again`, 'have a model judge the whole against the spec'])
  return steps
}

/** Of what the run offers, the steps that are likely to be wanted next. */
function forRun(run: RunView): Step[] {
  const { id, status, settled, reviewId, offers, delivery, head, base, outlook } = run
  const when = (applies: boolean, ...steps: Step[]): Step[] => (applies ? steps : [])
  const outcome = delivery?.head === head ? delivery : null
  const target = outlook?.state === 'missing' ? null : (outlook?.target ?? base.branch)
  const hasNews =
    offers.includes('deliver') && outcome?.state !== 'delivered' && outlook?.state !== 'merged'
  const needsUpdate = outcome?.needsUpdate || Boolean(outlook?.conflicts.length)
  // A queued run that no driver has seen yet is unsettled too.
  const isAtWork = !settled && status !== 'paused'
  const keepsPlan = offers.includes('keepPlan')
  return [
    ...when(
      status === 'review' && reviewId !== null,
      [`approve ${id}`, 'carry out this plan'],
      [`refine ${id} "CONSTRAINT"`, 'send it back to the planner'],
      [`reject ${id}`, keepsPlan ? 'keep the earlier plan' : 'drop it'],
    ),
    ...when(offers.includes('stopRefining'), [`refine ${id} --stop`, 'go back to review']),
    ...when(offers.includes('resume'), [`resume ${id}`, 'go on with the run']),
    ...when(!offers.includes('resume') && isAtWork, [
      `resume ${id}`,
      'go on with the run, or watch it',
    ]),
    ...when(offers.includes('pause') && isAtWork, [`pause ${id}`, 'stop its agents for now']),
    ...when(offers.includes('replan') && status === 'partial', [
      `replan ${id}`,
      'plan what is left afresh',
    ]),
    ...when(
      hasNews && target !== null,
      needsUpdate && offers.includes('updateFromBase')
        ? [`update ${id}`, `merge ${target} into the run, and repair`]
        : [`merge ${id}`, `merge into ${target}; or squash`],
      [`pr ${id}`, 'push, and open a pull request'],
    ),
    ...when(hasNews && (target === null || Boolean(outlook?.within)), [
      `retarget ${id} BRANCH`,
      'deliver it to another branch',
    ]),
  ]
}

const forFork = ({ id, fork, outcome }: RunView): Step[] =>
  fork?.hasOriginal && outcome ? [[`compare ${id}`, 'set it beside its original']] : []

const forQueue = ({ queued }: RunView): Step[] =>
  queued?.outlook === 'starts' ? [['resume --all', 'drive the queue, if no console is open']] : []

function forPullRequest({ id, pullRequest, offers }: RunView): Step[] {
  if (pullRequest?.state !== 'open') return []
  const takes = pullRequest.threads.flatMap(({ standing, comments, path }): Step[] => {
    const command = `follow ${id} --take ${hintWord(comments.at(-1)?.url ?? '')}`
    return standing === 'yours' ? [[command, `make a task of the thread on ${path}`]] : []
  })
  return offers.includes('follow')
    ? [[`follow ${id}`, 'turn failures and review threads into tasks'], ...takes]
    : takes
}

function forNotice(id: string, { actions, provider, taskId }: Notice): Step[] {
  const commands = {
    resume: `resume ${id}`,
    switch: `switch ${id} --from ${provider}`,
    'drop-checks': `resume ${id} --drop-failing-checks`,
    'check-here': `resume ${id} --no-temporal`,
    allow: `allow ${id}`,
    replan: `replan ${id}`,
    'keep-plan': `reject ${id}`,
    cancel: `cancel ${id}`,
    'open-task': `status ${id} ${hintWord(taskId ?? '')}`,
    fix: `fix ${id}`,
    'start-now': `queue ${id} --now`,
    queue: `queue ${id} --after RUN --at TIME`,
    'raise-ceiling': `resume ${id} --max-tokens N`,
    'open-report': `report ${id}`,
    'open-settings': 'settings',
  }
  return actions
    .toReversed()
    .map(({ kind, label }) => [commands[kind], label.charAt(0).toLowerCase() + label.slice(1)])
}

/** Only for a task that will not go on by itself. */
function forTask(runId: string, view: TaskView): Step[] {
  const { id, status, hold, actions } = view
  const task = `${runId} ${hintWord(id)}`
  if (view.undone && view.undoes.length === 0 && actions.includes('retry'))
    return [[`retry ${task} --note "TEXT"`, 'have it done again']]
  if (status !== 'failed' && status !== 'held') return []
  const steps: Record<TaskAction, Step> = {
    allow: [`allow ${task}`, 'allow what was refused, and retry'],
    deny: [`deny ${task}`, 'have it go on without'],
    accept: [`accept ${task}`, 'take it as it is'],
    handBack: [`hand-back ${task}`, 'check and land what you have made'],
    note: [`answer ${task} "TEXT"`, 'write to its agent'],
    takeOver: [`take-over ${task}`, 'do it yourself'],
    stop: [`stop ${task}`, 'stop its agent'],
    retry: [`retry ${task}`, 'try again; takes --note and --agent'],
    skip: [`skip ${task}`, 'go on without it'],
  }
  const others = actions.filter((action) => !(hold?.request && action === 'allow'))
  const look: Step[] = hold ? [] : [[`status ${task}`, 'see what went wrong']]
  return [...look, ...forRequest(runId, view), ...others.map((action) => steps[action])]
}

function forRequest(runId: string, { id, hold }: TaskView): Step[] {
  if (!hold?.request) return []
  const { prefixes } = hold.request
  const task = `${runId} ${hintWord(id)}`
  const what = prefixes.length > 0 ? prefixes.map(code).join(', ') : 'it'
  return [
    [`allow ${task} --once`, 'allow it this time'],
    [`allow ${task}`, `allow ${what} for the rest of the run`],
    [`deny ${task}`, 'have it go on without'],
  ]
}
