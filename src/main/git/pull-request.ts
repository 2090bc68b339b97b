import type { Environment } from '../process/environment.ts'
import { remotesOf } from './push.ts'
import type { Repository } from './repository.ts'
import { gh, type GhResult } from './run-gh.ts'
import { gitValue } from './run-git.ts'

const TIMEOUT_MS = 120_000

export interface PullRequestDraft {
  /** Push it first. */
  branch: string
  base: string
  title: string
  body: string
  env: Environment
}

export type PullRequest =
  { kind: 'opened' | 'already-open'; url: string } | { kind: 'refused'; message: string }

/** Opens a pull request through the user's `gh`, or finds the one that the branch has. */
export async function openPullRequest(
  repo: Repository,
  { branch, base, title, body, env }: PullRequestDraft,
): Promise<PullRequest> {
  const ask = (args: string[], input?: string): Promise<GhResult> =>
    gh(args, { cwd: repo.root, env, input, timeoutMs: TIMEOUT_MS })
  const refuse = (result: Exclude<GhResult, { kind: 'answered' }>): PullRequest => ({
    kind: 'refused',
    message:
      result.kind === 'failed'
        ? result.message
        : `The GitHub CLI (gh) was not found. Install it and run "gh auth login", or open the pull request for ${branch} yourself.`,
  })

  const fork = await forkOwner(repo, ask)
  // `pr list` matches the branch's name in every fork, and takes no owner.
  const isOurs = fork
    ? `.headRepositoryOwner.login == ${JSON.stringify(fork)}`
    : '.isCrossRepository | not'
  const listed = await ask([
    'pr',
    'list',
    `--head=${branch}`,
    `--base=${base}`,
    '--state=open',
    '--json=url,isCrossRepository,headRepositoryOwner',
    `--jq=.[] | select(${isOurs}) | .url`,
  ])
  if (listed.kind !== 'answered') return refuse(listed)
  const existing = urlIn(listed.stdout)
  if (existing !== undefined) return { kind: 'already-open', url: existing }

  // `pr create` looks for a bare name in the base repository alone.
  const head = fork ? `${fork}:${branch}` : branch
  const created = await ask(
    ['pr', 'create', `--head=${head}`, `--base=${base}`, `--title=${title}`, '--body-file=-'],
    body,
  )
  if (created.kind !== 'answered') return refuse(created)
  const url = urlIn(created.stdout)
  return url === undefined
    ? { kind: 'refused', message: 'gh did not name a pull request.' }
    : { kind: 'opened', url }
}

/** Who owns the remote that was pushed to, unless they own the repository that `gh` aims at too. */
async function forkOwner(
  repo: Repository,
  ask: (args: string[]) => Promise<GhResult>,
): Promise<string | null> {
  const [remote, another] = await remotesOf(repo)
  if (remote === undefined || another === undefined) return null
  const ownerOf = async (...which: string[]): Promise<string | null> => {
    const viewed = await ask(['repo', 'view', '--json=owner', '--jq=.owner.login', '--', ...which])
    return viewed.kind === 'answered' ? viewed.stdout.trim() : null
  }
  const url = await gitValue(repo.root, ['remote', 'get-url', '--push', '--', remote])
  const [pushedTo, aimedAt] = await Promise.all([ownerOf(url), ownerOf()])
  return aimedAt === null || pushedTo === aimedAt ? null : pushedTo
}

function urlIn(output: string): string | undefined {
  return /^https?:\/\/\S+/m.exec(output)?.[0]
}
