import { pathMatcher } from '../../../shared/plan/paths.ts'
import { mayHoldTests, testsIn } from '../weakening/weakened-tests.ts'

const testName = /\.(test|spec)\.\w+$|_(test|spec)\.\w+$|(^|\/)(test_[^/]+|test\.[cm]?[jt]s)$/
const dataFolder =
  /(^|\/)(__fixtures__|__snapshots__|testdata)\/|(^|\/)(tests?|spec)\/(.*\/)?fixtures?\//
const helperFolder = /(^|\/)(tests?|__tests__|__mocks__|spec|e2e)\//

/** Whether a runner would be given this file. `globs` are the repository's `tests`. */
export function testMatcher(globs: readonly string[]): (path: string, text: string) => boolean {
  if (globs.length > 0) {
    const matches = pathMatcher(globs)
    return (path) => matches(path)
  }
  return (path, text) =>
    mayHoldTests(path) &&
    !isTestData(path) &&
    (path.endsWith('.rs')
      ? helperFolder.test(path) && testsIn(text).length > 0
      : testName.test(path) || testsIn(text).length > 0)
}

export const isTestData = (path: string): boolean => dataFolder.test(path)

/** A folder called `spec` may as well hold documents. */
export const isBesideTests = (path: string): boolean =>
  isTestData(path) || path.endsWith('.snap') || (helperFolder.test(path) && !path.endsWith('.md'))

/** Whether every line is still there, in its order. Imports grow with the cases, and do not count. */
export function onlyAddsTo(before: string, after: string): boolean {
  const linesOf = (text: string): string[] =>
    text
      .split('\n')
      .map((line) => line.trim().replace(/,$/, ''))
      .filter((line) => !/^$|^(import|from|use)\b|= require\(/.test(line))
  const lines = linesOf(after)
  let next = 0
  return linesOf(before).every((line) => (next = lines.indexOf(line, next) + 1) > 0)
}
