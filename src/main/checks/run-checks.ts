import { hash } from 'node:crypto'
import { hasObject } from '../git/revisions.ts'
import type { Asker, CheckResult } from '../store/check-runner.ts'
import type { Tools } from '../store/tools.ts'
import { passOf, recordPass } from './cache.ts'

export interface Candidate {
  commit: string
  tree: string
}

/** Runs checks on a commit, unless its tree has passed them already. By default they are the full ones. */
export async function checkCommit(
  { store, checks }: Tools<'store' | 'checks'>,
  asker: Asker,
  { commit, tree }: Candidate,
  commands: readonly string[] = asker.run.commands.checks,
): Promise<CheckResult> {
  if (commands.length === 0) return { kind: 'passed', rewritten: null }
  const known = passOf(store, asker.run, tree, commands)
  // No ref holds a rewritten tree, so git may have collected it since.
  if (known && (!known.rewritten || (await hasObject(asker.run.repo, known.rewritten))))
    return { kind: 'passed', rewritten: known.rewritten }
  const key = [
    asker.run.id,
    asker.stage,
    ...asker.tasks,
    commit,
    hash('sha1', commands.join('\0')),
  ].join(' ')
  const result = await checks.run({ key, commit, commands }, asker)
  if (result.kind === 'passed') recordPass(store, asker.run, tree, commands, result.rewritten)
  return result
}
