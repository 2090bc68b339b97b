import type { Concern, Spot } from '../../../shared/views/report.ts'
import { count } from '../../../shared/wording.ts'
import type { ChangedFile } from '../../git/changed-files.ts'
import type { Follow } from '../../git/follow-lines.ts'

type Changed = Pick<ChangedFile, 'path' | 'added' | 'removed' | 'generated'>

/** Where a cited line is now. `changed` are the paths in the run's diff. */
export async function locate(
  { at, ...spot }: Spot,
  follow: Follow,
  changed: ReadonlySet<string>,
): Promise<Spot> {
  const { path, line } =
    at && spot.line !== null ? await follow(at, { path: spot.path, line: spot.line }) : spot
  const isGone = line === null && spot.line !== null
  return { ...spot, path, line, where: !changed.has(path) ? 'outside' : isGone ? 'gone' : 'diff' }
}

/** How much of the diff the concerns point at. Generated files count for no lines. */
export function readingOf(concerns: readonly Concern[], changed: readonly Changed[]): string {
  if (changed.length === 0) return 'No change has landed.'
  const named = new Set(concerns.flatMap(({ places }) => places.map(({ path }) => path)))
  const toRead = changed.filter(({ path }) => named.has(path))
  const linesIn = (files: readonly Changed[]): number =>
    files.reduce((sum, file) => sum + (file.generated ? 0 : file.added + file.removed), 0)
  const all = count(changed.length, 'changed file')
  if (toRead.length === 0) return `No line stands out in the ${all}.`
  if (toRead.length === changed.length) return 'Every changed file is worth a look.'
  const lines = `${linesIn(toRead).toLocaleString('en-US')} of ${count(linesIn(changed), 'changed line')}`
  return `Start with ${toRead.length.toLocaleString('en-US')} of the ${all}: ${lines}.`
}
