import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { type Opening, HOST, openingsOf } from '../../../shared/sandbox.ts'

export const hostWasBlocked = (host: string): string => `The sandbox blocked the host ${host}.`

/** Downbeat's own words, Claude's, and Codex's two. */
const HOSTS = [
  /^The sandbox blocked the host (\S+)\.$/gm,
  /deny network-outbound (\S+):\d+ /g,
  /"status":"blocked","host":"([^"]+)"/g,
  /Network access to "([^"]+)" was blocked/g,
]

/** Linux calls a blocked write the first, and macOS the second. */
const REFUSAL = /read-only file system|operation not permitted/i
const PATHS = [
  /['"‘](\/[^'"’]+)['"’]/g,
  /(?:^|\s)(\/[^:]+): (?:read-only|operation not)/gi,
  /(?:system|permitted): (\/\S+)/gi,
]
const MAKES_FOLDER = /mkdir|create directory/i
const MAX_LINE = 2000

/** What would have to be opened for a command that printed this. The output is all there is to go by. */
export function blockedIn(output: string): Opening[] {
  const hosts = HOSTS.flatMap((pattern) => [...output.matchAll(pattern)])
    .flatMap(([, host]) => host ?? [])
    .filter((host) => HOST.test(host))
  const paths = output
    .split('\n')
    .filter((line) => line.length < MAX_LINE && REFUSAL.test(line))
    .flatMap(pathToOpen)
  return openingsOf({ write: [...new Set(paths)], hosts: [...new Set(hosts)] })
}

/** Only what exists can be opened, so for a new file that is its folder. */
function pathToOpen(line: string): string[] {
  // Of a copy or a move, the last path is the one written.
  const path = PATHS.map((pattern) => [...line.matchAll(pattern)].at(-1)?.[1]).find(Boolean)
  // A tool that escapes a letter has not printed the real path.
  if (!path || path.includes('\\')) return []
  return [existsSync(path) || MAKES_FOLDER.test(line) ? path : dirname(path)]
}
