import picomatch from 'picomatch'

// Brackets and parentheses are left literal: in a plan, `app/(shop)/[id]/page.tsx` is a file.
const WILDCARD = /[*?{]/

export const isGlob = (entry: string): boolean => WILDCARD.test(entry)

/** Nearly every entry is like this already, and an edit asks about each several times. */
const PLAIN = /^(?!.*\/(?:[./]|$))\w[\w./-]*$/

/** One spelling for a path, folder or glob. An entry that leaves the repository still does. */
export function normalizePath(entry: string): string {
  if (PLAIN.test(entry)) return entry
  const slashed = entry.trim().normalize('NFC').replaceAll('\\', '/')
  const segments: string[] = []
  for (const segment of slashed.split('/')) {
    if (segment === '' || segment === '.') continue
    if (segment === '..' && segments.length > 0 && segments.at(-1) !== '..') segments.pop()
    else segments.push(segment)
  }
  return (slashed.startsWith('/') ? '/' : '') + segments.join('/') || '.'
}

/** Git's own folder counts as outside: nothing in it can be part of a diff. */
export const isOutsideRepository = (entry: string): boolean =>
  /^(\/|~(\/|$)|[a-z]:|\.\.(\/|$)|\.git(\/|$))/i.test(normalizePath(entry))

/** The segments before the first wildcard. Empty for an entry that starts at the root. */
export function literalSegments(entry: string): string[] {
  const segments = normalizePath(entry).split('/')
  const wildcard = segments.findIndex(isGlob)
  return (wildcard === -1 ? segments : segments.slice(0, wildcard)).filter((part) => part !== '.')
}

/** Tests real paths, as git prints them, against paths, folders and globs. */
export function pathMatcher(
  entries: readonly string[],
  { ignoreCase = false }: { ignoreCase?: boolean } = {},
): (path: string) => boolean {
  const patterns = entries.map(normalizePath).flatMap((entry) => {
    if (entry === '.') return ['**']
    const escaped = entry.replace(/[[\]()!+@|"]/g, '\\$&')
    // `src/*` means the files of one folder; a name without wildcards may itself be a folder.
    return isGlob(entry.slice(entry.lastIndexOf('/') + 1)) ? [escaped] : [escaped, `${escaped}/**`]
  })
  const matches = picomatch(patterns, { dot: true, nocase: ignoreCase, windows: false })
  return (path) => matches(path.normalize('NFC'))
}

export const fallsUnder = (path: string, writes: readonly string[]): boolean =>
  pathMatcher(writes)(path)
