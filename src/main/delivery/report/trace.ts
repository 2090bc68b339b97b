import type {
  Judged,
  ReportView,
  Spot,
  TracedRequirement,
  TracedTask,
} from '../../../shared/views/report.ts'
import { quoteTitle } from '../../../shared/wording.ts'
import type { Facts, TaskFacts } from './facts.ts'

export type Trace = Pick<ReportView, 'requirements' | 'tasks'>

type Cited = Pick<Spot, 'path'> & Partial<Pick<Spot, 'line' | 'quote'>>

/** Each is taken to be in the diff until `locate` has looked. */
export function spotsOf({ tasks }: Facts, cited: readonly Cited[], at?: string): Spot[] {
  return cited.map(({ path, line = null, quote = '' }) => ({
    path,
    line,
    quote,
    at,
    isTest: tasks.some(({ evidence }) => evidence.testFiles.includes(path)),
    where: 'diff',
  }))
}

/** From each requirement to its tasks, their criteria, and the lines that show them. */
export function trace(facts: Facts): Trace {
  const tasks = facts.tasks.map((task) => traceTask(facts, task))
  const requirements = facts.requirements.map(({ id, text }): TracedRequirement => {
    const covering = tasks.filter((_, at) => facts.tasks[at]?.covers.includes(id))
    return { id, text, ...judge(facts, id, covering), taskIds: covering.map((task) => task.id) }
  })
  return { requirements, tasks }
}

const asCriterion = (defect: string): string => `This defect is gone: ${defect}`

/** What a task landed without, each as a criterion that a follow-up can take over. */
export const unmetOf = ({ state, criteria, defects }: TracedTask): Judged[] => [
  ...criteria.filter(({ verdict }) => verdict === 'unmet' && state === 'landed'),
  ...defects.map(({ text, places }): Judged => ({
    text: asCriterion(text),
    verdict: 'unmet',
    note: '',
    places,
  })),
]

function traceTask(facts: Facts, task: TaskFacts): TracedTask {
  const { id, title, state, evidence } = task
  const { tests, testsReason, reviewer } = evidence
  const later = facts.tasks.slice(facts.tasks.indexOf(task) + 1)
  const criteria = evidence.criteria.map((own): Judged => {
    // A verdict on work that is not on the branch says nothing of the branch.
    const counts = state === 'landed'
    const made = counts && own.verdict === 'met' ? undefined : madeGood(facts, later, own.text)
    if (made) return made
    if (counts) return { ...own, places: spotsOf(facts, own.places, task.tree) }
    return {
      text: own.text,
      verdict: state === 'lost' ? 'unmet' : 'unverified',
      note: '',
      places: [],
    }
  })
  const defects = evidence.defects
    .filter(({ text }) => state === 'landed' && !madeGood(facts, later, asCriterion(text)))
    .map(({ text, ...place }) => ({ text, places: spotsOf(facts, [place], task.tree) }))
  const files = state === 'landed' ? evidence.testFiles.map((path) => ({ path })) : []
  return {
    id,
    title,
    state,
    ...(task.undone && { undone: true }),
    tests,
    testsReason,
    reviewer,
    testFiles: spotsOf(facts, files),
    criteria,
    defects,
  }
}

/** A follow-up takes over a criterion word for word. */
function madeGood(facts: Facts, later: TaskFacts[], text: string): Judged | undefined {
  for (const task of later.filter(({ state, isFollowUp }) => isFollowUp && state === 'landed')) {
    const met = task.evidence.criteria.find((each) => each.text === text && each.verdict === 'met')
    if (!met) continue
    const places = spotsOf(facts, met.places, task.tree)
    return { ...met, places, note: `Made good by ${quoteTitle(task)}.` }
  }
  return undefined
}

/**
 * The one rule for every tick. A requirement is met only if the closing report of this very head
 * says so, cites a line that exists, and no review of a landed task says otherwise.
 */
function judge(facts: Facts, id: string, covering: TracedTask[]): Omit<Judged, 'text'> {
  const { report } = facts
  const ready = report?.state === 'ready' ? report : null
  const finding = ready?.report.requirements.find((each) => each.id === id)
  // 0.1.0 did not check citations, and so stored no quotes.
  const places = spotsOf(
    facts,
    finding?.places.filter(({ quote }) => quote !== '') ?? [],
    ready?.head,
  )
  const short = covering.find((task) => unmetOf(task).length > 0)
  const lost = covering.find(
    ({ state, criteria }) => state === 'lost' && criteria.some(({ verdict }) => verdict !== 'met'),
  )
  const lack =
    (short && `${quoteTitle(short)} landed with a finding of its review open.`) ??
    (lost && `${quoteTitle(lost)} ${lost.undone ? 'was undone' : 'did not land'}.`)

  if (!finding || ready?.head !== facts.head) {
    const earlier = finding ? `At an earlier commit it was found ${finding.verdict}.` : ''
    return { verdict: lack ? 'unmet' : 'unverified', note: lack ?? earlier, places: [] }
  }
  const { verdict, note } = finding
  if (verdict === 'unverified' && lack) return { verdict: 'unmet', note: `${lack} ${note}`, places }
  if (verdict !== 'met') return { verdict, note, places }
  if (places.length === 0)
    return { verdict: 'unverified', note: `No checked line bears this out: ${note}`, places }
  if (short)
    return { verdict: 'unverified', note: `The closing report finds it met, but ${lack}`, places }
  return { verdict, note, places }
}
