import { pathMatcher } from '../../shared/plan/paths.ts'
import type { PlanTask } from '../../shared/plan/schema.ts'
import type { RunSettings } from '../../shared/settings.ts'
import type { Evidence } from '../../shared/views/evidence.ts'
import type { Trial } from '../store/rows/evidence.ts'
import type { TaskRow } from '../store/rows/task.ts'

/** A task that lists none has its title and description as its one criterion. */
export const criteriaOf = ({ acceptance, title, description }: PlanTask): string[] =>
  acceptance.length > 0 ? acceptance : [description ? `${title}: ${description}` : title]

/** What is known of the work as it stands. What was found of an earlier tree does not count. */
export const trialOf = ({ trial, work }: TaskRow): Trial | null =>
  trial?.tree === work?.tree ? trial : null

export const reviewOf = ({ review, work }: TaskRow): TaskRow['review'] =>
  review?.tree === work?.tree ? review : null

export function undeclaredIn({ task: { writes }, files }: TaskRow): string[] {
  if (writes.length === 0 || files.length === 0) return []
  const isDeclared = pathMatcher(writes)
  return files.filter((path) => !isDeclared(path))
}

export const untouchedIn = ({ task: { writes }, files, work }: TaskRow): string[] =>
  work ? writes.filter((entry) => !files.includes(entry) && !files.some(pathMatcher([entry]))) : []

export function evidenceOf(task: TaskRow, { verify }: RunSettings): Evidence {
  const trial = trialOf(task)
  const review = reviewOf(task)
  const answer = review?.is === 'answered' ? review : null
  const found = trial?.doubts ?? []
  // A loosened assertion still passes, so only the reviewer sees it.
  const noticed = (answer?.changedTests ?? [])
    .filter(({ path }) => task.files.includes(path) && !found.some((doubt) => doubt.path === path))
    .map(({ path, justified, note }) => ({
      path,
      text: justified
        ? `${path} was changed.`
        : `The reviewer objects to the change of ${path}: ${note}`,
    }))
  const notRun = verify === 'off' ? 'Verification is off.' : 'Its tests have not been tried.'
  return {
    tests: !trial || trial.tests === 'failing' ? 'none' : trial.tests,
    testsReason: trial?.reason ?? notRun,
    testFiles: trial?.files ?? [],
    reviewer: answer?.agent ?? null,
    reviewFailure: review?.is === 'failed' ? review.message : null,
    criteria:
      answer?.criteria ??
      criteriaOf(task.task).map((text) => ({ text, verdict: 'unverified', note: '', places: [] })),
    defects: answer?.defects ?? [],
    doubts: [...found, ...noticed].map((doubt) => ({
      ...doubt,
      justified:
        answer?.changedTests.find(({ path, justified }) => justified && path === doubt.path)
          ?.note ?? null,
    })),
    accepted: [
      ...new Set(
        task.consents.flatMap(({ kind, items }) =>
          kind === 'empty' ? 'Nothing was changed.' : items,
        ),
      ),
    ],
    untouched: untouchedIn(task),
  }
}
