import { code } from '../../../shared/markdown.ts'
import {
  type Concern,
  CONCERN_KINDS,
  nameOf,
  type TracedTask,
} from '../../../shared/views/report.ts'
import { count, listInProse } from '../../../shared/wording.ts'
import type { Facts, TaskFacts } from './facts.ts'
import { spotsOf, type Trace } from './trace.ts'

/** What a person should know before merging, the gravest first. */
export function concernsOf(facts: Facts, { requirements, tasks }: Trace): Concern[] {
  const { report, head } = facts
  // With no closing report every requirement is unverified, which is said once and not for each.
  const wasJudged = report?.state === 'ready' && report.head === head
  const ofRequirements = requirements.flatMap(({ verdict, note, places, ...named }) =>
    verdict === 'unmet' || (verdict === 'unverified' && wasJudged)
      ? { kind: verdict, text: nameOf(named), note, taskId: null, places }
      : [],
  )
  const ofWhole: Concern[] =
    report?.state === 'failed'
      ? [aside('unreviewed', 'The work as a whole has no closing report', report.message)]
      : []
  const ofTasks = tasks.flatMap((traced, at) => {
    const task = facts.tasks[at]
    return task ? ofTask(facts, task, traced) : []
  })
  const ofChecks = facts.flaky.map((command) =>
    aside('flaky', code(command), 'It failed, and then passed on the same code.'),
  )
  return [...ofRequirements, ...ofWhole, ...ofTasks, ...ofChecks].sort(
    (a, b) => CONCERN_KINDS.indexOf(a.kind) - CONCERN_KINDS.indexOf(b.kind),
  )
}

const aside = (kind: Concern['kind'], text: string, note: string): Concern => ({
  kind,
  text,
  note,
  taskId: null,
  places: [],
})

function ofTask(facts: Facts, task: TaskFacts, { criteria, defects }: TracedTask): Concern[] {
  const { id: taskId, state, files, undeclared, refused, evidence } = task
  const concerns: Concern[] = []
  const add = (kind: Concern['kind'], text: string, note: string, paths: string[] = []): void => {
    const cited = paths.map((path) => ({ path }))
    concerns.push({ kind, text, note, taskId, places: spotsOf(facts, cited) })
  }
  if (state === 'lost' && criteria.some(({ verdict }) => verdict !== 'met'))
    add(
      'not-landed',
      task.undone ? 'Its work was undone' : 'Its work is not on the branch',
      task.why ?? 'The run was cancelled first.',
    )
  if (state !== 'landed') return concerns

  for (const { verdict, text, note, places } of evidence.reviewer ? criteria : []) {
    if (verdict !== 'met') concerns.push({ kind: verdict, text, note, taskId, places })
  }
  for (const defect of defects) concerns.push({ kind: 'defect', note: '', taskId, ...defect })
  if (evidence.accepted.length > 0) {
    const sentences = evidence.accepted.join(' · ')
    const named = files.filter(
      (path) =>
        sentences.includes(path) ||
        evidence.doubts.some((doubt) => doubt.path === path && doubt.justified === null),
    )
    add('accepted', 'It was held, and you let it through', sentences, named)
  }
  if (facts.verify === 'review' && !evidence.reviewer && files.length > 0)
    add(
      'unreviewed',
      'No reviewer held it against its criteria',
      evidence.reviewFailure ?? '',
      files,
    )
  for (const { path, text, justified } of evidence.doubts) {
    if (justified !== null)
      add('changed-test', text, `The reviewer finds it called for. ${justified}`.trim(), [path])
  }
  if (refused.length > 0)
    add('refused', 'Its agent went on without what it was refused', refused.join(' · '))
  if (undeclared.length > 0) {
    const text = `${count(undeclared.length, 'file')} that the plan did not give to this task`
    add('undeclared', text, '', undeclared)
  }
  if (evidence.tests === 'unproven')
    add('unproven', 'Its tests also pass without the change', '', evidence.testFiles)
  if (evidence.untouched.length > 0 && files.length > 0)
    add('untouched', `Planned, and never changed: ${listInProse(evidence.untouched.map(code))}`, '')
  return concerns
}
