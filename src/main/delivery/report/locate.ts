import type { Concern, Spot } from '../../../shared/views/report.ts'
import { count } from '../../../shared/wording.ts'
import type { ChangedFile } from '../../git/changed-files.ts'
import { quoteOf } from '../../tasks/review/citations.ts'

type Changed = Pick<ChangedFile, 'path' | 'added' | 'removed' | 'generated'>

/** Where a cited line is now: the nearest that has its quote. `lines` are its file's, at the head. */
export function locate(spot: Spot, lines: readonly string[], isChanged: boolean): Spot {
  const { line, quote } = spot
  const where = isChanged ? 'diff' : 'outside'
  if (line === null || quote === '') return { ...spot, where }
  const [nearest] = lines
    .flatMap((text, at) => (quoteOf(text) === quote ? at + 1 : []))
    .sort((a, b) => Math.abs(a - line) - Math.abs(b - line))
  if (nearest !== undefined) return { ...spot, line: nearest, where }
  return { ...spot, line: null, where: isChanged ? 'gone' : 'outside' }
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
