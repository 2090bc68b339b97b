import { hash } from 'node:crypto'
import { pathMatcher } from '../../shared/plan/paths.ts'
import { isConfined } from '../../shared/settings.ts'
import { hasObject } from '../git/revisions.ts'
import type { Asker, CheckRequest, CheckResult } from '../store/check-runner.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'
import { pathsChanged } from '../workspace/work.ts'
import { passOf, placeOf, recordPass } from './cache.ts'

export interface Candidate extends Pick<CheckRequest, 'once'> {
  commit: string
  tree: string
}

/**
 * By the tree, since a commit that is made again after a restart has another id. And by the level,
 * since the baseline asks the same both inside the sandbox and outside it.
 */
export function keyOf(
  { run, stage, tasks }: Asker,
  tree: string,
  commands: readonly string[],
): string {
  const level = isConfined(run.settings) ? 'confined' : 'open'
  return [run.id, stage, level, ...tasks, tree, hash('sha1', commands.join('\0'))].join(' ')
}

/** Runs checks on a commit, unless its tree has passed them already. By default they are the full ones. */
export async function checkCommit(
  { store, checks }: Tools<'store' | 'checks'>,
  asker: Asker,
  { commit, tree, once }: Candidate,
  commands: readonly string[] = asker.run.commands.checks,
): Promise<CheckResult> {
  if (commands.length === 0) return { kind: 'passed', rewritten: null }
  const known = passOf(store, asker.run, tree, commands)
  // No ref holds a rewritten tree, so git may have collected it since.
  if (known && (!known.rewritten || (await hasObject(asker.run.repo, known.rewritten))))
    return { kind: 'passed', rewritten: known.rewritten }

  const concerned = await concernedChecks(asker.run, tree, commands)
  const result: CheckResult =
    concerned.length === 0
      ? { kind: 'passed', rewritten: null, place: placeOf(store, asker.run) }
      : await checks.run(
          { key: keyOf(asker, tree, commands), commit, commands: concerned, once },
          asker,
        )
  if (result.kind === 'passed') recordPass(store, asker.run, tree, commands, result)
  return result
}

/** The files of a commit that the checks rewrite. None if they fail on it. */
export async function pathsRewritten(
  tools: Tools<'store' | 'checks'>,
  asker: Asker,
  candidate: Candidate,
): Promise<string[] | 'halted'> {
  const result = await checkCommit(tools, asker, candidate)
  if (result.kind === 'halted') return 'halted'
  if (result.kind === 'failed' || !result.rewritten) return []
  return pathsChanged(asker.run, { from: candidate.tree, to: result.rewritten })
}

/** The run's head has passed every check, so one that names its paths runs only if they differ from it. */
async function concernedChecks(
  run: RunRow,
  tree: string,
  commands: readonly string[],
): Promise<readonly string[]> {
  const scopes = new Map(Object.entries(run.commands.checkPaths))
  if (!commands.some((command) => scopes.has(command))) return commands
  const changed = await pathsChanged(run, { from: run.head, to: tree })
  return commands.filter((command) => {
    const globs = scopes.get(command)
    return !globs || changed.some(pathMatcher(globs))
  })
}
