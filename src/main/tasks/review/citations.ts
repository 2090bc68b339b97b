import { posix } from 'node:path'
import type { Place } from '../../../shared/views/evidence.ts'
import { readFilesAt } from '../../git/read-files.ts'
import type { Repository } from '../../git/repository.ts'

const MAX_QUOTE = 200

export const quoteOf = (line: string): string => line.trim().slice(0, MAX_QUOTE)

/** As git names it, however a model wrote it. */
export const citedPath = (path: string): string =>
  posix.normalize(path.trim().replaceAll('\\', '/'))

/** Those of a model's citations that name a line of the tree with something on it. */
export async function checkPlaces(
  repo: Repository,
  tree: string,
  cited: readonly Pick<Place, 'path' | 'line'>[],
): Promise<Place[]> {
  const places = cited
    .map(({ path, line }) => ({ path: citedPath(path), line }))
    .filter(({ path }) => !/^\.?\.?(\/|$)|\0/.test(path))
  const files = await readFilesAt(repo, tree, [...new Set(places.map(({ path }) => path))])
  return places.flatMap(({ path, line }) => {
    const quote = quoteOf(files.get(path)?.split('\n')[line - 1] ?? '')
    return quote ? { path, line, quote } : []
  })
}
