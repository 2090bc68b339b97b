import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { findAgentRepository } from './agent-repository.ts'
import { fields, git } from './run-git.ts'

/**
 * How an agent's index differs from the commit that it was given, as input for `update-index -z
 * --index-info`. Only the index tells of an ignored file that was added by force, or untracked.
 */
export async function stagedByAgent(gitDir: string): Promise<string> {
  const agents = findAgentRepository(gitDir)
  const index = agents && join(agents.dir, 'index')
  if (!index || !existsSync(index) || isCopyOf(join(gitDir, 'index'), index)) return ''
  const args = ['diff-index', '--cached', '-z', '--no-renames', '--diff-filter=u', 'HEAD', '--']
  const { stdout } = await git(gitDir, args, {
    env: { GIT_DIR: gitDir, GIT_INDEX_FILE: index },
    // An index that the agent has spoiled must not keep its files from being saved.
    exitCodes: 'any',
  })
  const output = fields(stdout).values()
  let entries = ''
  for (const change of output) {
    const [, mode, , id] = change.split(' ')
    entries += `${mode} ${id}\t${output.next().value}\0`
  }
  return entries
}

const isCopyOf = (original: string, file: string): boolean =>
  existsSync(original) && readFileSync(original).equals(readFileSync(file))
