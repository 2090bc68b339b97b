import { z } from 'zod'
import { InputError } from '../../shared/input-error.ts'
import { ForgeError, gh, type Gh } from '../forge/run-gh.ts'
import { specFromText } from './spec.ts'

const issueSchema = z.object({ title: z.string(), body: z.string(), url: z.string() })

function issueArguments(issue: string): string[] {
  const [, repo, number] = /^(?:(\w[\w.-]*\/[\w.-]+)#|#)?(\d+)$/.exec(issue) ?? []
  if (number) return repo ? [number, '--repo', repo] : [number]
  const url = /^https?:\/\/[^\s/]+\/[^\s/]+\/[^\s/]+\/issues\/\d+/.exec(issue)?.[0]
  if (url) return [url]
  throw new InputError(
    `"${issue}" names no issue. Give its number, owner/repo#number or its address.`,
  )
}

/** An issue's title and body, read by the user's own `gh`. Comments, which anyone can write, are left out. */
export async function specFromIssue(context: Gh, issue: string): Promise<string> {
  const args = ['issue', 'view', ...issueArguments(issue.trim()), '--json', 'title,body,url']
  const json = await gh(context, args).catch((error: unknown) => {
    if (!(error instanceof ForgeError)) throw error
    throw new InputError(
      `The issue could not be read; its text can be pasted instead. ${error.message}`,
    )
  })
  const { title, body, url } = issueSchema.parse(JSON.parse(json))
  return specFromText(`# ${title}\n\n${body.trim()}\n\nSource: ${url}`)
}
