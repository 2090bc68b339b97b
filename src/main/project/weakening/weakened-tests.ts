import type { Edit, Weakening } from './edit.ts'

const code = /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|cs)$/
const testName =
  /(\.(test|spec)\.\w+|_(test|spec)\.\w+|Tests?\.\w+|(^|\/)(test_[^/]+|tests?\.\w+))$/
const testFolder = /(^|\/)(tests?|__tests__|spec|e2e)\//

// Anchored to the start of a line, so that comments and strings about tests do not count.
const declarations = [
  /^[ \t]*[xf]?(?:it|test)(?:\.\w+)*[ (]\s*(?:(['"`])(?<name>.*?)\1|\[|\w+\)\()/gm,
  /^[ \t]*(?:async )?def (?<name>test\w*)/gm,
  /^func (?<name>Test\w*)/gm,
  /^[ \t]*#\[(?:\w+::)?test\b[^]{0,200}?\bfn (?<name>\w+)/gm,
  /^[ \t]*(?:@Test\b|\[(?:Fact|Test|Theory)\b)[^]{0,200}?(?:void|fun|Task) (?<name>\w+)/gm,
]
const skip =
  /^[ \t]*((it|test|describe|suite|context|t|this)(\.\w+)*\.(skip|skipIf|fixme|fails|failing)\b|x(it|test|describe)[ (]|(it|test|describe)\(.*\{ *(skip|todo): *(?!false)\S|(@|pytestmark *= *)?(pytest\.(mark\.)?(skip|xfail)|unittest\.(skip|expectedFailure))|@skip|self\.skipTest\(|t\.Skip(f|Now)?\(|#\[ignore\b|@(Disabled|Ignore)\b)/
const focus = /^[ \t]*((it|test|describe|suite|context)(\.\w+)*\.only\b|f(it|describe)\(['"`])/

/** Rust keeps its tests in the files that they test. */
export function mayHoldTests(path: string): boolean {
  return code.test(path) && (path.endsWith('.rs') || testName.test(path) || testFolder.test(path))
}

/** Tests that are gone, skipped or singled out. Moving or renaming a test is none of these. */
export function weakenedTests(edits: readonly Edit[]): Weakening[] {
  const files = edits.map(({ path, oldPath, before, after }) => {
    const old = oldPath ?? path
    // A runner finds tests by their file's name, so losing that name switches them off.
    const stillRuns = mayHoldTests(path) && (testName.test(path) || !testName.test(old))
    return { path, old, before: mayHoldTests(old) ? before : '', after: stillRuns ? after : '' }
  })
  const everywhere = (side: 'before' | 'after', find: (text: string) => string[]): string[] =>
    files.flatMap((file) => find(file[side]))
  const lost = new Set(without(everywhere('before', testsIn), everywhere('after', testsIn)))
  const gained = (find: (text: string) => string[]): Set<string> =>
    new Set(without(everywhere('after', find), everywhere('before', find)))
  const marks = [
    { kind: 'skipped-test', says: 'skips a test', find: linesLike(skip) },
    {
      kind: 'focused-test',
      says: 'runs one test to the exclusion of others',
      find: linesLike(focus),
    },
  ] as const
  const added = marks.map((mark) => ({ ...mark, lines: gained(mark.find) }))

  return files.flatMap(({ path, old, before, after }) => {
    const findings: Weakening[] = []
    const [had, has] = [testsIn(before), testsIn(after)]
    const gone = without(had, has).filter((name) => lost.has(name))
    // As many tests under other names are taken to be the same ones, reworded.
    if (gone.length > without(has, had).length) {
      const names = gone
        .slice(0, 3)
        .map((name) => `"${name}"`)
        .join(', ')
      const what = gone.length === 1 ? '1 test was' : `${gone.length} tests were`
      findings.push({
        kind: 'deleted-test',
        path: old,
        text: `${what} removed from ${old}: ${names}${gone.length > 3 ? ', …' : '.'}`,
      })
    }
    for (const { kind, says, find, lines } of added) {
      const line = find(after).find((text) => lines.has(text))
      if (line !== undefined && find(after).length > find(before).length) {
        findings.push({ kind, path, text: `${path} now ${says}: ${line.slice(0, 120)}` })
      }
    }
    return findings
  })
}

export function testsIn(text: string): string[] {
  const live = text.replace(/^[ \t]*\/\*[^]*?\*\//gm, '')
  return declarations.flatMap((pattern) =>
    [...live.matchAll(pattern)].map((match) => match.groups?.name ?? 'a table of cases'),
  )
}

function linesLike(pattern: RegExp): (text: string) => string[] {
  return (text) =>
    text
      .split('\n')
      .filter((line) => pattern.test(line))
      .map((line) => line.trim())
}

/** The difference of two lists in which an item may occur more than once. */
function without(items: readonly string[], others: readonly string[]): string[] {
  const counts = new Map<string, number>()
  for (const other of others) counts.set(other, (counts.get(other) ?? 0) + 1)
  return items.filter((item) => {
    const count = counts.get(item) ?? 0
    counts.set(item, count - 1)
    return count <= 0
  })
}
