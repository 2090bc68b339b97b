import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { findAgentRepository } from './agent-repository.ts'
import { listRefs } from './refs.ts'
import type { Repository } from './repository.ts'
import { git, GitError, gitValue } from './run-git.ts'
import type { SavedWork } from './save-submodule-work.ts'

/** Copies the stashes and commits that only an agent's repository has into the user's. */
export async function saveAgentCommits(repo: Repository, gitDir: string): Promise<SavedWork[]> {
  const agents = findAgentRepository(gitDir)
  if (agents === null || !hasOwnObjects(agents.dir)) return []
  const tips = await unsavedTips(agents.dir)
  if (tips.length === 0) return []

  const folder = `${agents.refs}/left`
  const quietly = ['--no-tags', '--no-write-fetch-head', '--no-recurse-submodules']
  await git(repo.root, ['fetch', ...quietly, '--stdin', agents.dir], {
    input: tips.map((tip) => `${tip}:${folder}/${tip}\n`).join(''),
    // Only version 2 hands out a commit that no ref names, such as an older stash.
    config: { 'protocol.file.allow': 'always', 'protocol.version': '2' },
    env: { GIT_REF_PARANOIA: '0' },
    ownsLock: (file) => file.includes(`/${folder}/`),
  })
  // Fetching from a shallow clone may decline a ref, yet succeed.
  const held = new Set((await listRefs(repo, folder)).map(({ commit }) => commit))
  if (!tips.every((tip) => held.has(tip))) {
    throw new GitError(`The commits in ${agents.dir} could not be saved, so they were left there.`)
  }
  return tips.map((tip) => ({ submodule: null, ref: `${folder}/${tip}` }))
}

const hasOwnObjects = (dir: string): boolean =>
  readdirSync(join(dir, 'objects')).some((name) => name !== 'info')

/** The reflogs hold the older stashes, and commits that were made on no branch. */
async function unsavedTips(dir: string): Promise<string[]> {
  const unsaved = ['--all', '--reflog', '--not', '--alternate-refs', '--remotes']
  const listed = await gitValue(dir, ['rev-list', '--parents', '--ignore-missing', ...unsaved], {
    // The user may since have deleted and pruned a branch that was copied here.
    env: { GIT_DIR: dir, GIT_REF_PARANOIA: '0' },
  })
  const lines = listed === '' ? [] : listed.split('\n').map((line) => line.split(' '))
  const parents = new Set(lines.flatMap((ids) => ids.slice(1)))
  return lines.flatMap((ids) => ids.slice(0, 1)).filter((commit) => !parents.has(commit))
}
