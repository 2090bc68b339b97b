import { z } from 'zod'
import { count, listInProse, quoteTitle } from '../wording.ts'

/** What git says of a run and the branch that it is delivered to. */
export const outlookSchema = z.object({
  /** The base branch, or where that was delivered, if it is another run's. */
  target: z.string(),
  /** `merged` whoever did it and however. `missing`: there is no such branch. `unknown`: git failed. */
  state: z.enum(['open', 'merged', 'missing', 'unknown']),
  /** A merge brings what differs between these. `to` is the tip of the run's branch. */
  from: z.string(),
  to: z.string(),
  files: z.int(),
  added: z.int(),
  removed: z.int(),
  conflicts: z.array(z.string()),
  /** The target has commits that the run lacks. */
  behind: z.boolean(),
  /** The target's last commit that brought work of the run. */
  delivered: z.object({ commit: z.string(), method: z.enum(['merge', 'squash']) }).nullable(),
  /** The target's commits that took such work out again. */
  reverts: z.array(z.string()),
  /** The title of the run whose branch the target is. */
  within: z.string().nullable(),
  /** The titles of the runs that it is built on, whose work the target lacks. */
  carries: z.array(z.string()),
})
export type Outlook = z.infer<typeof outlookSchema>

export const listTitles = (titles: readonly string[]): string =>
  listInProse(titles.map((title) => quoteTitle({ title })))

export const listCommits = (commits: readonly string[]): string =>
  listInProse(commits.map((commit) => commit.slice(0, 7)))

export const aboutTarget = ({ within }: Pick<Outlook, 'within'>): string =>
  within === null
    ? ''
    : `That is the branch of ${listTitles([within])}, which is not delivered yet. The work goes on from there with it.`

/** All its work was undone before any was delivered. */
export const isEmpty = (outlook: Outlook | null): boolean =>
  outlook?.state === 'open' && outlook.files === 0

/** What Merge would do. `base` is the branch that the run was aimed at. */
export function describeOutlook(outlook: Outlook, base: string | null): string {
  const { target, state, files, added, removed, conflicts, delivered, reverts, carries } = outlook
  if (state === 'unknown') return `Git could not compare the run with ${target}.`
  if (state === 'missing') return `There is no branch ${target} to merge into.`
  if (isEmpty(outlook)) return `The run has nothing for ${target}: its work was undone.`
  if (state === 'merged') {
    const since = delivered ? `, since ${listCommits([delivered.commit])}` : ' already'
    return `${target} has this work${since}. ${aboutTarget(outlook)}`.trim()
  }
  return [
    `Merge brings ${count(files, 'file')} (+${added} −${removed}) into ${target}.`,
    aboutTarget(outlook),
    target !== base && carries.length === 0 && `That is where ${base} was delivered.`,
    carries.length > 0 && `That includes work of ${listTitles(carries)}, which ${target} lacks.`,
    reverts.length > 0 && `It brings back what ${listCommits(reverts)} reverted.`,
    reverts.length === 0 &&
      delivered &&
      `The rest is there since ${listCommits([delivered.commit])}.`,
    conflicts.length > 0 && `It conflicts in ${listInProse(conflicts)}.`,
  ]
    .filter(Boolean)
    .join(' ')
}

export const KEEPS_ITS_BASE =
  'Its open pull request keeps its base, which can be changed on GitHub.'
