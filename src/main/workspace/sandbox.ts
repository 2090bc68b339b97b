import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../shared/input-error.ts'
import { HOST, type Opening, WRITABLE } from '../../shared/sandbox.ts'
import { isConfined } from '../../shared/settings.ts'
import {
  findAgentRepository,
  ignoreInAgentRepository,
  settingsOfAgentRepository,
} from '../git/agent-repository.ts'
import { findGitDir } from '../git/worktree-git-dir.ts'
import type { Environment } from '../process/environment.ts'
import {
  buildPolicy,
  expandPath,
  isOffLimits,
  type SandboxPolicy,
} from '../process/sandbox/policy.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'
import { PLACEHOLDERS } from './placeholders.ts'
import { tempFolderOf, type Worktree } from './worktree.ts'

const guardedBy = ({ home }: Tools<'home'>, { root, commonDir }: RunRow['repo']): string[] => [
  root,
  commonDir,
  home,
]

/** What confines a run's agents and commands in a worktree. Undefined at another level. */
export async function sandboxOf(
  tools: Tools<'home' | 'env'>,
  run: RunRow,
  worktree: Worktree,
): Promise<SandboxPolicy | undefined> {
  if (!isConfined(run.settings)) return undefined
  const env = await tools.env
  const { commands, repo } = run
  const needs = run.needs ?? { hosts: [], caches: [], env: {} }
  const guarded = guardedBy(tools, repo)
  const open = [...needs.caches, ...commands.sandbox.write]
    .map((path) => expandPath(path, env))
    .filter((path) => !isOffLimits(path, guarded, env))
  const temp = tempFolderOf(worktree)
  for (const path of [temp, ...open]) makeFolder(path)
  const gitDir = findGitDir(repo, worktree.path)
  const agents = gitDir && findAgentRepository(gitDir)
  if (agents)
    ignoreInAgentRepository(
      agents,
      PLACEHOLDERS.map((name) => `/${name}`),
    )
  return buildPolicy(
    {
      // Even `git status` has Git LFS write to its store.
      own: [worktree.path, ...(agents ? [agents.dir, join(repo.commonDir, 'lfs')] : [])],
      // Git also runs in this worktree outside the sandbox.
      readOnly: [join(worktree.path, '.git'), ...(agents ? settingsOfAgentRepository(agents) : [])],
      temp,
      open,
      guarded,
      hosts: [...needs.hosts, ...commands.sandbox.hosts],
      env: needs.env,
    },
    env,
  )
}

/** Only what exists can be made writable. */
function makeFolder(path: string): void {
  try {
    if (!existsSync(path)) mkdirSync(path, { recursive: true })
  } catch {
    // The user could not write there either. A command that tries says so.
  }
}

/** Why this can never be allowed, or null. */
export function objectionTo(
  tools: Tools<'home'>,
  repo: RunRow['repo'],
  { kind, target }: Opening,
  env: Environment,
): string | null {
  if (kind === 'host')
    return HOST.test(target) ? null : `"${target}" is not a host, such as example.com.`
  if (!WRITABLE.test(target)) return `"${target}" must start with / or ~/, and hold no wildcard.`
  return isOffLimits(expandPath(target, env), guardedBy(tools, repo), env)
    ? `The sandbox never opens ${target}: that would reach your whole home folder, a credential, your checkout or Downbeat's data.`
    : null
}

export async function requireAllowable(
  tools: Tools<'home' | 'env'>,
  repo: RunRow['repo'],
  openings: Opening[],
): Promise<void> {
  const env = await tools.env
  const objections = openings.flatMap((opening) => objectionTo(tools, repo, opening, env) ?? [])
  if (objections.length > 0) throw new InputError(objections.join(' '))
}
