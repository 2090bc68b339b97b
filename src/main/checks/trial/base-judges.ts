import type { Doubt } from '../../../shared/views/evidence.ts'
import { replacePaths } from '../../git/replace-paths.ts'
import { replaceTexts } from '../../git/replace-texts.ts'
import type { JudgedEdit } from '../../project/judges/judges.ts'
import { describeFailure } from '../execute.ts'
import type { Lab } from './lab.ts'
import { canRun, commandsFor } from './test-command.ts'

/**
 * Puts the task's code before the judges that the base had. `suspects` are new tests that may keep
 * others from running.
 */
export async function askBaseJudges(lab: Lab, suspects: string[]): Promise<Doubt[]> {
  const { passed, failed } = await tryBaseTests(lab)
  const untried = lab.edits.filter(({ path, role, status }) => {
    if (role === 'config' || role === 'script' || suspects.includes(path)) return true
    const isOld = status !== 'added' && (role === 'test' || role === 'helper')
    return isOld && !passed.includes(path) && !failed.includes(path)
  })
  return [
    ...failed.map((path) => ({
      path,
      text: `The base's version of ${path} fails on the task's code, so an expectation was changed.`,
    })),
    ...(await tryBaseChecks(lab, untried, failed)),
  ]
}

/** A file that the test command cannot run on the base either is in neither list. */
async function tryBaseTests(lab: Lab): Promise<{ passed: string[]; failed: string[] }> {
  const { run, range, edits, platform } = lab
  const { testCommand } = run.commands
  if (testCommand === null) return { passed: [], failed: [] }
  const files = edits
    .filter(({ role, status }) => role === 'test' && status !== 'added')
    .map(({ path }) => path)
    .filter((path) => canRun(testCommand, path))
  if (files.length === 0) return { passed: [], failed: [] }
  const tree = await asOnBase(
    lab,
    edits.filter(
      ({ role, status }) => role === 'test' || (role === 'helper' && status !== 'added'),
    ),
  )
  if (tree === range.from) return { passed: files, failed: [] }
  const [failure] = await lab.failures(
    'original',
    tree,
    commandsFor(testCommand, files, platform),
    {
      once: true,
    },
  )
  if (!failure) return { passed: files, failed: [] }
  if (failure.setup) return { passed: [], failed: [] }

  // The second try is file by file, to tell which.
  const failingOf = async (stage: 'original' | 'head', on: string, paths: string[]) => {
    const commands = paths.flatMap((path) => commandsFor(testCommand, [path], platform))
    const options = { exhaustive: true, once: true }
    const failures = await lab.failures(stage, on, [...new Set(commands)], options)
    return paths.filter((_, at) =>
      failures.some(({ command, setup }) => setup || command === commands[at]),
    )
  }
  const failing = await failingOf('original', tree, files)
  const broken = await failingOf('head', range.from, failing)
  return {
    passed: files.filter((path) => !failing.includes(path)),
    failed: failing.filter((path) => !broken.includes(path)),
  }
}

/** Tests that are known to fail stay as the task has them, or every other file would share the blame. */
async function tryBaseChecks(lab: Lab, untried: JudgedEdit[], failed: string[]): Promise<Doubt[]> {
  const { checks, quickChecks } = lab.run.commands
  const commands = checks.length > 0 ? checks : quickChecks
  if (untried.length === 0 || commands.length === 0) return []
  const tests = lab.edits.filter(({ role, path }) => role === 'test' && !failed.includes(path))
  const tree = await asOnBase(lab, [...new Set([...untried, ...tests])])
  if (tree === lab.range.from) return []
  const [failure] = await lab.failures('original', tree, commands)
  if (!failure || failure.setup) return []
  // What fails with the task's own versions too is hidden by nothing, and goes to repair.
  if ((await lab.failures('task', lab.range.to, commands)).length > 0) return []
  return untried.map(({ path, status }) => {
    const undone = status === 'added' ? `without ${path}` : `with the base's version of ${path}`
    const others = untried.length > 1 ? ', and the rest of the checks as the base has them' : ''
    return { path, text: `${describeFailure(failure)} on the task's code ${undone}${others}.` }
  })
}

/** The task's tree, with these edits undone. */
async function asOnBase({ run: { repo }, range }: Lab, edits: JudgedEdit[]): Promise<string> {
  const texts = new Map(
    edits.flatMap(({ path, restored, status }) =>
      restored === null || status === 'deleted' ? [] : [[path, restored] as const],
    ),
  )
  const paths = edits.map(({ path }) => path).filter((path) => !texts.has(path))
  return replaceTexts(
    repo,
    await replacePaths(repo, range.to, { source: range.from, paths }),
    texts,
  )
}
