import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { z } from 'zod'
import { canonical } from '../git/is-inside.ts'
import { parseJson } from '../process/parse-json.ts'

/** A Downbeat and a worker meet only if they mean the same by a job. */
const PROTOCOL = 'downbeat-1'

/** `example.com/team/shop`, however the address is written. It holds no password. */
export function repositoryName(url: string, from: string): string {
  const bare = (name: string): string => name.replace(/([/\\]?\.git)?\/*$/, '')
  const hosted = (host: string, path: string): string =>
    bare(`${host}/${path.replace(/^\/+/, '')}`.toLowerCase())
  if (url.startsWith('file://')) return bare(canonical(fileURLToPath(url)))
  const parsed = url.includes('://') ? URL.parse(url) : null
  if (parsed) return hosted(parsed.hostname, parsed.pathname)
  // One letter before the colon is a drive.
  const [, host, path] = /^(?:[^/]*@)?([^/\\:]{2,}):(.*)$/.exec(url) ?? []
  return host && path ? hosted(host, path) : bare(canonical(resolve(from, url)))
}

/** A worker polls only the queues of its own repositories, so it is never given another's job. */
export const jobQueue = (repository: string, platform: string): string =>
  `${PROTOCOL} ${platform} ${repository}`

/** Nothing is put in this one. A busy worker does not poll for jobs, so it polls here to be seen. */
export const rosterQueue = (repository: string): string => `${PROTOCOL} roster ${repository}`

const badgeSchema = z.object({ name: z.string(), platform: z.string(), slots: z.int().min(1) })

/** What a worker says of itself, as its identity in the roster. */
export type Badge = z.infer<typeof badgeSchema>

export const readBadge = (identity: string): Badge | undefined =>
  badgeSchema.safeParse(parseJson(identity)).data
