import { execa } from 'execa'
import type { Environment } from '../process/environment.ts'
import type { Repository } from './repository.ts'
import { unattended } from './unattended.ts'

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
  const gh = execa({
    cwd: repo.root,
    env: { ...unattended(env), GH_PROMPT_DISABLED: '1', NO_COLOR: '1' },
    extendEnv: false,
    timeout: 120_000,
    reject: false,
  })
  const between = [`--head=${branch}`, `--base=${base}`]
  const listed = await gh(
    'gh',
    ['pr', 'list', ...between, '--state=open', '--json=url', '--jq=.[].url'],
    { stdin: 'ignore' },
  )
  if (listed.code === 'ENOENT') {
    const message = `The GitHub CLI (gh) was not found. Install it and run "gh auth login", or open the pull request for ${branch} yourself.`
    return { kind: 'refused', message }
  }
  if (listed.failed) return { kind: 'refused', message: listed.stderr || `${listed.shortMessage}` }
  const existing = urlIn(listed.stdout)
  if (existing !== undefined) return { kind: 'already-open', url: existing }

  const created = await gh(
    'gh',
    ['pr', 'create', ...between, `--title=${title}`, '--body-file=-'],
    { input: body },
  )
  const url = urlIn(created.stdout)
  if (!created.failed && url !== undefined) return { kind: 'opened', url }
  return { kind: 'refused', message: created.stderr || 'gh did not name a pull request.' }
}

function urlIn(output: string): string | undefined {
  return /^https?:\/\/\S+/m.exec(output)?.[0]
}
