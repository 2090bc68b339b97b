import { posix } from 'node:path'
import { listInProse } from '../../../shared/wording.ts'
import { listTree } from '../../git/list-tree.ts'
import { replacePaths } from '../../git/replace-paths.ts'
import type { JudgedEdit } from '../../project/judges/judges.ts'
import { testMatcher } from '../../project/judges/test-files.ts'
import { affectsSetUp } from '../../project/setup-fingerprint.ts'
import { testsIn } from '../../project/weakening/weakened-tests.ts'
import type { Trial } from '../../store/rows/evidence.ts'
import type { Lab } from './lab.ts'
import { canRun, commandsFor } from './test-command.ts'

type Proof = Omit<Trial, 'tree' | 'doubts'>

/** Whether the task's tests pass with its change, and fail without it. */
export async function prove(lab: Lab): Promise<Proof> {
  const { run, range, edits, platform } = lab
  const { testCommand } = run.commands
  const changed = edits
    .filter(({ role, status }) => role === 'test' && status !== 'deleted')
    .map(({ path }) => path)
  const none = (reason: string): Proof => ({ tests: 'none', reason, files: changed })
  if (changed.length === 0) return none(whyNoTests(edits))
  if (testCommand === null)
    return none('No command runs single test files. Name one as testCommand in downbeat.json.')
  const files = changed.filter((path) => canRun(testCommand, path))
  if (files.length === 0) return none(`The test command cannot run ${listInProse(changed)}.`)

  const commands = commandsFor(testCommand, files, platform)
  const [failure] = await lab.failures('tests', range.to, commands)
  if (failure) {
    const known = await nearestOnBase(lab, testCommand, files)
    const [broken] = await lab.failures(
      'head',
      range.from,
      commandsFor(testCommand, known, platform),
    )
    if (broken) return none(`The test command fails on the base's own ${listInProse(known)} too.`)
    const what = failure.setup ? 'Set-up fails' : `Its tests ${failure.timedOut ? 'hang' : 'fail'}`
    return { tests: 'failing', reason: `${what} on its own code.`, files, failure }
  }

  const unproven = (reason: string): Proof => ({ tests: 'unproven', reason, files })
  const paths = edits.filter(isNeededByTests).map(({ path }) => path)
  if (paths.length === edits.length)
    return unproven('It changes only tests and what they need, so they cannot fail without it.')
  const without = await replacePaths(run.repo, range.from, { source: range.to, paths })
  const [shown] = await lab.failures('without', without, commands, { once: true })
  if (!shown) return unproven('Its tests pass without its change too.')
  if (shown.setup) return unproven('Set-up failed without its change, which proves nothing.')
  if (shown.timedOut)
    return unproven('Its tests timed out without its change, which proves nothing.')
  return { tests: 'proven', reason: 'Its tests fail without its change, and pass with it.', files }
}

const isNeededByTests = ({ role, path }: JudgedEdit): boolean =>
  role === 'test' || role === 'helper' || role === 'config' || affectsSetUp(path)

function whyNoTests(edits: JudgedEdit[]): string {
  const inline = edits
    .filter(({ path, after }) => path.endsWith('.rs') && testsIn(after).length > 0)
    .map(({ path }) => path)
  return inline.length > 0
    ? `The tests in ${listInProse(inline)} are inside the source, and cannot be run without it.`
    : 'It added or changed no test file.'
}

/** For each file, the base's test that the command would treat most alike: itself, or a neighbour. */
async function nearestOnBase(
  { run, range }: Lab,
  testCommand: string,
  files: string[],
): Promise<string[]> {
  const isTest = testMatcher(run.commands.tests)
  const paths = (await listTree(run.repo, range.from)).map(({ path }) => path)
  const tests = paths.filter((path) => isTest(path, '') && canRun(testCommand, path))
  const nearest = (file: string, folder = posix.dirname(file)): string | undefined =>
    folder === '.'
      ? (tests.find((path) => !path.includes('/')) ?? tests[0])
      : (tests.find((path) => posix.dirname(path) === folder) ??
        tests.find((path) => path.startsWith(`${folder}/`)) ??
        nearest(file, posix.dirname(folder)))
  return [
    ...new Set(files.flatMap((file) => (paths.includes(file) ? file : (nearest(file) ?? [])))),
  ]
}
