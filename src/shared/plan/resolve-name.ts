import type { KnownPaths, Place } from './known-paths.ts'
import { isGlob, isOutsideRepository, normalizePath } from './paths.ts'

export interface Name {
  /** As it was typed, without quotes. */
  written: string
  /** The sentence calls it a folder. */
  isFolder: boolean
  /** Nothing but a match could tell it from a word of the sentence. */
  isPlainWord: boolean
  /** It follows "the", so a plain word is more likely a thing than a folder. */
  isDefinite: boolean
}

/** Past this many places of one name, one glob says it better than a list. */
const MAX_LISTED = 5
const KNOWN_BY_STEM = /^(?:README|CHANGELOG|CONTRIBUTING|LICEN[CS]E)$/i

/** A glob has no escapes, so a wildcard in a real name stands as any one character. */
const globOf = ({ path, isFolder }: Place): string =>
  path.replace(/[*{}\\]/g, '?') + (isFolder ? '/**' : '')

function preferring(places: Place[], isBetter: (place: Place) => boolean): Place[] {
  const better = places.filter(isBetter)
  return better.length > 0 ? better : places
}

function placesOf(name: Name, path: string, known: KnownPaths): Place[] {
  const { written } = name
  const sameCase = (place: Place): boolean => place.path.endsWith(path)
  const atRoot = (place: Place): boolean => place.path.length === path.length
  if (KNOWN_BY_STEM.test(written) && !name.isFolder)
    return ['', '.md', '.rst', '.txt'].flatMap((extension) =>
      known.endingIn(path + extension).filter((place) => !place.path.includes('/')),
    )

  let places = known.endingIn(path)
  if (name.isPlainWord) {
    // "the Makefile" is a file, but "the api" is more than the folder of that name.
    const isProper = (place: Place): boolean => !place.isFolder && /^\p{Lu}/u.test(path)
    return places.filter((place) => sameCase(place) && (!name.isDefinite || isProper(place)))
  }
  if (/^\.?[/\\]/.test(written)) places = places.filter(atRoot)
  if (name.isFolder || /[/\\]$/.test(written))
    places = preferring(places, ({ isFolder }) => isFolder)
  if (/[/\\]/.test(written)) places = preferring(places, atRoot)
  return preferring(places, sameCase)
}

/** The globs for all that a name stands for. None when it matches nothing. */
export function resolveName(name: Name, known: KnownPaths): string[] {
  const { written } = name
  const path = normalizePath(written.replace(/^[/\\]/, ''))
  if (path === '.' || isOutsideRepository(path) || written.includes('://')) return []
  const isFromRoot = /^\.?[/\\]/.test(written)

  const places = placesOf(name, path, known)
  if (places.length > MAX_LISTED)
    return [`**/${globOf({ path, isFolder: places.every(({ isFolder }) => isFolder) })}`]
  if (places.length > 0) return places.map(globOf)

  // Nothing but a path begins with "./", so that is how to protect one that is not there yet.
  if (/^\.[/\\]/.test(written)) return [/[/\\]$/.test(written) ? `${path}/**` : path]
  if (!isGlob(path)) return []
  const anywhere = `**/${path}`
  const globs = isFromRoot ? [path] : path.includes('/') ? [path, anywhere] : [anywhere]
  const glob = globs.find((candidate) => known.under(candidate).length > 0)
  return glob === undefined ? [] : [glob]
}
