import { isGlob, literalSegments, pathMatcher } from './paths.ts'

// On macOS and Windows another case is the same file, so case must not be a way around.
const matcher = (glob: string): ((path: string) => boolean) =>
  pathMatcher([glob], { ignoreCase: true })

/** The paths of a real diff that are protected, each with the glob that protects it. */
export function protectedPaths(
  paths: readonly string[],
  globs: readonly string[],
): { path: string; glob: string }[] {
  const matchers = globs.map((glob) => ({ glob, matches: matcher(glob) }))
  return paths.flatMap((path) => {
    const hit = matchers.find(({ matches }) => matches(path))
    return hit ? [{ path, glob: hit.glob }] : []
  })
}

/**
 * Tests entries of `writes`: one is forbidden when it lies inside the protected glob or takes in
 * the protected path. Whether a folder holds a file of a protected type is left to the real diff.
 */
export function protectionOf(glob: string): { glob: string; forbids: (entry: string) => boolean } {
  const isProtected = matcher(glob)
  const root = literalSegments(glob).join('/')

  function takesInRoot(entry: string): boolean {
    if (root === '') return false
    if (!isGlob(entry)) return entry === '.' || root.startsWith(`${entry}/`)
    const isWritten = matcher(entry)
    const inside = `${root}/${entry.slice(entry.lastIndexOf('/') + 1)}`
    return isGlob(glob) ? isWritten(inside) && isProtected(inside) : isWritten(root)
  }

  return { glob, forbids: (entry) => isProtected(entry) || takesInRoot(entry) }
}
