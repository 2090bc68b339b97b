import { z } from 'zod'
import { InputError } from '../../shared/input-error.ts'
import { gh } from '../git/run-gh.ts'
import type { Environment } from '../process/environment.ts'
import { specFromText } from './spec.ts'

const TIMEOUT_MS = 30_000

const issueSchema = z.object({ title: z.string(), body: z.string(), url: z.string() })

function issueArguments(issue: string): string[] {
  const [, repo, number] = /^(?:(\w[\w.-]*\/[\w.-]+)#|#)?(\d+)$/.exec(issue) ?? []
  if (number) return repo ? [number, '--repo', repo] : [number]
  const url = /^https:\/\/[^\s/]+\/[^\s/]+\/[^\s/]+\/issues\/\d+/.exec(issue)?.[0]
  if (url) return [url]
  throw new InputError(
    `"${issue}" names no issue. Give its number, owner/repo#number or its address.`,
  )
}

/** An issue's title and body, read by the user's own `gh`. Comments, which anyone can write, are left out. */
export async function specFromIssue(
  issue: string,
  repoPath: string,
  env: Environment,
): Promise<string> {
  const args = ['issue', 'view', ...issueArguments(issue.trim()), '--json', 'title,body,url']
  const result = await gh(args, { cwd: repoPath, env, timeoutMs: TIMEOUT_MS })
  if (result.kind === 'missing') {
    throw new InputError(
      "GitHub's gh was not found. Install it and run `gh auth login`, or paste the issue's text.",
    )
  }
  if (result.kind === 'failed') {
    throw new InputError(`gh could not read the issue: ${result.message}`)
  }
  const { title, body, url } = issueSchema.parse(JSON.parse(result.stdout))
  return specFromText(`# ${title}\n\n${body.trim()}\n\nSource: ${url}`)
}
