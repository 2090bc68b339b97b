import { bullets, code, paragraphs, section } from '../../shared/markdown.ts'
import { addressOf, CONCERN_LABELS, nameOf, type Spot } from '../../shared/views/report.ts'
import { listInProse, quoteTitle } from '../../shared/wording.ts'
import { passOf } from '../checks/cache.ts'
import { resolveCommit } from '../git/revisions.ts'
import { approvedPlan, conductorState } from '../planning/conductor-state.ts'
import { readLogStyle } from '../project/naming/log-style.ts'
import { subjectIn, ticketIn, wrapBody } from '../project/naming/subject.ts'
import type { RunRow } from '../store/rows/run.ts'
import { isByGit, isUndo } from '../store/rows/task.ts'
import type { Tools } from '../store/tools.ts'
import { tasksOf } from '../tasks/rows.ts'
import { hasLanded, isUndone } from '../tasks/state.ts'
import { concernsOf } from './report/concerns.ts'
import { type Facts, readFacts } from './report/facts.ts'
import { basisOf, outcomeOf } from './report/outcome.ts'
import { trace } from './report/trace.ts'

/** A run is named after its spec's first line. The plan's title makes the better subject. */
export const subjectOf = (tools: Tools<'engine'>, run: RunRow): string =>
  approvedPlan(conductorState(tools, run.id)).title || run.title

/** The conductor's own message, unless a commit has it already. */
export const ownMessageOf = ({ ownMessage, delivery }: RunRow): string | undefined =>
  delivery?.state === 'delivered' && delivery.method !== 'pull-request' ? undefined : ownMessage

export const commitMessage = async (
  tools: Tools<'store' | 'engine' | 'env'>,
  run: RunRow,
  method: 'merge' | 'squash',
): Promise<string> => ownMessageOf(run) ?? (await proposeMessages(tools, run))[method]

export async function proposeMessages(
  tools: Tools<'store' | 'engine' | 'env'>,
  run: RunRow,
): Promise<Record<'merge' | 'squash', string>> {
  const landed = tasksOf(tools.store, run.id).filter((task) => hasLanded(task) && !isByGit(task))
  const title = subjectOf(tools, run)
  const tip = run.base.branch && (await resolveCommit(run.repo, `refs/heads/${run.base.branch}`))
  const style = await readLogStyle(run.repo, tip || run.base.commit, await tools.env)
  const ticket = ticketIn(style, [title, run.base.branch ?? '', tools.store.index.spec(run.id)])
  const paths = landed.flatMap(({ files }) => files)
  const subject = subjectIn(style, { title, paths, ticket })
  const body = wrapBody(
    paragraphs(
      approvedPlan(conductorState(tools, run.id)).summary,
      bullets(landed.map(({ task }) => task.title)),
    ),
  )
  // A hook that wants a prefix wants it of a merge too.
  const ofMerge = style.prefix === 'none' ? `Merge ${run.branch}: ${subject}` : subject
  return { merge: paragraphs(ofMerge, body), squash: paragraphs(subject, body) }
}

export function pullRequestBody(
  tools: Tools<'store' | 'engine'>,
  run: RunRow,
  tree: string,
): string {
  const { store } = tools
  const { summary } = approvedPlan(conductorState(tools, run.id))
  const tasks = tasksOf(store, run.id).filter((row) => !isUndo(row))
  const facts = readFacts(tools, run)
  const { checks, flaky } = facts
  const result = passOf(store, run, tree, checks)
    ? `passed on ${run.head.slice(0, 7)}`
    : 'not run on this commit'

  return paragraphs(
    summary,
    describeEvidence(facts),
    section(
      'Tasks',
      bullets(
        tasks.map(
          (row) =>
            oneLine(row.task.title) +
            (hasLanded(row) ? '' : isUndone(row) ? ' (undone)' : ' (did not land)'),
        ),
      ),
    ),
    section(
      'Checks',
      bullets(
        checks.map(
          (command) =>
            `${code(command)}: ${result}${flaky.includes(command) ? '; flaky during the run' : ''}`,
        ),
      ) || 'The run had no checks.',
    ),
  )
}

const MAX_CONCERNS = 30
const MAX_LINE = 600

/** A model's note must not start a line, where it could tick a box, nor open a comment that hides the rest. */
const oneLine = (text: string): string =>
  text.replace(/\s+/g, ' ').trim().slice(0, MAX_LINE).replaceAll('<!--', '&lt;!--')

export function describeEvidence(facts: Facts): string {
  const traced = trace(facts)
  const { headline, closing } = outcomeOf(facts, traced)
  const concerns = concernsOf(facts, traced)
  const filesOf = (places: Spot[]): string =>
    listInProse([...new Set(places.map(({ path }) => code(path)))])
  const toRead = concerns.slice(0, MAX_CONCERNS).map(({ kind, text, note, taskId, places }) => {
    const task = traced.tasks.find(({ id }) => id === taskId)
    const parts = [text, task && quoteTitle(task), filesOf(places), note].filter(Boolean)
    return oneLine(`**${CONCERN_LABELS[kind]}:** ${parts.join(' · ')}`)
  })
  if (concerns.length > MAX_CONCERNS) toRead.push(`And ${concerns.length - MAX_CONCERNS} more.`)
  const ticks = traced.requirements.map(({ verdict, places, ...named }) =>
    verdict === 'met'
      ? `[x] ${oneLine(`${nameOf(named)} (${listInProse(places.map(addressOf).map(code))})`)}`
      : `[ ] ${oneLine(nameOf(named))} (${verdict})`,
  )
  return paragraphs(
    section('Read this before merging', bullets(toRead)),
    section(
      'Requirements',
      paragraphs(
        `${headline}. A tick means that the closing report cites a line of this commit for it.`,
        bullets(ticks),
        oneLine([...basisOf(facts).map(({ text }) => text), closing.text].join(' ')),
      ),
    ),
  )
}
