import { z } from 'zod'
import { isGlob, isOutsideRepository, literalSegments, normalizePath } from './paths.ts'
import { protectedPaths } from './protection.ts'
import type { Plan } from './schema.ts'

export const repositoryFilesSchema = z.object({
  /** The ways to write the checkout's own folder. */
  roots: z.array(z.string()),
  files: z.array(z.string()),
})
export type RepositoryFiles = z.infer<typeof repositoryFilesSchema>

export interface Place {
  path: string
  isFolder: boolean
}

const fold = (path: string): string => path.normalize('NFC').toLowerCase()
const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)
const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')))

type ByName = Map<string, Place[]>

function indexPlaces(files: readonly string[], folders: readonly string[] = []): ByName {
  const all = new Set<string>()
  for (let folder of [...folders, ...files.map(parentOf)]) {
    for (; folder !== '' && !all.has(folder); folder = parentOf(folder)) all.add(folder)
  }
  const places = [
    ...files.map((path) => ({ path, isFolder: false })),
    ...[...all].map((path) => ({ path, isFolder: true })),
  ]
  return Map.groupBy(places, ({ path }) => fold(nameOf(path)))
}

/** A plan changes with every key that is typed in it, and its repository does not. */
const indexes = new WeakMap<RepositoryFiles, ByName>()
const matches = new WeakMap<RepositoryFiles, Map<string, string[]>>()

function kept<Key, Value>(
  cache: { get: (key: Key) => Value | undefined; set: (key: Key, value: Value) => unknown },
  key: Key,
  make: () => Value,
): Value {
  const value = cache.get(key) ?? make()
  cache.set(key, value)
  return value
}

/** What a constraint can name: the files that a repository has, and those that a plan is to write. */
export class KnownPaths {
  readonly roots: readonly string[]
  readonly #repository: RepositoryFiles
  readonly #writes: string[]
  #planned: ByName | undefined

  constructor(repository: RepositoryFiles, plan?: Pick<Plan, 'tasks'>) {
    this.roots = repository.roots
    this.#repository = repository
    this.#writes = [...new Set(plan?.tasks.flatMap(({ writes }) => writes))]
  }

  /** The files and folders whose path is `ending` or ends in it, in any case. */
  endingIn(ending: string): Place[] {
    const wanted = fold(ending)
    const found = [this.#plannedPlaces(), this.#realPlaces()]
      .flatMap((index) => index.get(nameOf(wanted)) ?? [])
      .filter(({ path }) => `/${fold(path)}`.endsWith(`/${wanted}`))
      .map((place) => ({ ...place, path: place.path.normalize('NFC') }))
    // Only the repository knows whether an entry of `writes` is a folder, so it has the last word.
    const places = new Map(found.map((place) => [place.path, place]))
    return [...places.values()].sort((a, b) => (a.path < b.path ? -1 : 1))
  }

  /** The files that the gate refuses for this glob, of those that are there or planned. */
  under(glob: string): string[] {
    const matching = (paths: string[]): string[] =>
      protectedPaths(paths, [glob]).map(({ path }) => path)
    const byGlob = kept(matches, this.#repository, () => new Map<string, string[]>())
    const real = kept(byGlob, glob, () => matching(this.#repository.files))
    // An entry that takes in real files is no new file itself.
    const isNew = (entry: string): boolean =>
      !isGlob(entry) &&
      !this.#realPlaces()
        .get(fold(nameOf(entry)))
        ?.some(({ path }) => fold(path) === fold(entry))
    const planned = matching(this.#writes).filter((entry) => real.length === 0 || isNew(entry))
    return planned.length > 0 ? real.concat(planned) : real
  }

  #realPlaces(): ByName {
    return kept(indexes, this.#repository, () => indexPlaces(this.#repository.files))
  }

  #plannedPlaces(): ByName {
    if (this.#planned) return this.#planned
    const writes = this.#writes
      .map(normalizePath)
      .filter((entry) => entry !== '.' && !isOutsideRepository(entry))
    this.#planned = indexPlaces(
      writes.filter((entry) => !isGlob(entry)),
      writes.filter(isGlob).map((glob) => literalSegments(glob).join('/')),
    )
    return this.#planned
  }
}
