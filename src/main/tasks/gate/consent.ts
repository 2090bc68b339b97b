import type { Hold } from '../../../shared/views/task.ts'
import { hasObject } from '../../git/revisions.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import { pathsChanged, workOf } from '../../workspace/work.ts'

/** What was found in which file. After the colon come a reviewer's words, which differ each time. */
const gistOf = (text: string): string => text.replace(/: .*/s, '')

/**
 * The findings that no person has been shown and has accepted. Consent to one lapses when its file
 * changes, or git has pruned what was accepted.
 */
export async function notConsentedTo<Finding extends { path: string; text: string }>(
  run: RunRow,
  task: TaskRow,
  kind: Hold['kind'],
  findings: Finding[],
): Promise<Finding[]> {
  let open = findings
  for (const { items, tree: from } of task.consents.filter((consent) => consent.kind === kind)) {
    if (!from || open.length === 0 || !(await hasObject(run.repo, from))) continue
    const changed = await pathsChanged(run, { from, to: workOf(task).tree })
    const shown = new Set(items.map(gistOf))
    open = open.filter(({ path, text }) => changed.includes(path) || !shown.has(gistOf(text)))
  }
  return open
}

/** Whether a person has accepted, on the work as it stands, a hold of this kind that listed `item`. */
export const wasAccepted = (
  { consents, work }: TaskRow,
  kind: Hold['kind'],
  item?: string,
): boolean =>
  consents.some(
    (consent) =>
      consent.kind === kind &&
      consent.tree === work?.tree &&
      (item === undefined || consent.items.includes(item)),
  )
