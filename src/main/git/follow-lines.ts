import { listChanges } from './changed-files.ts'
import { patchOfFile } from './file-patch.ts'
import type { Range } from './history.ts'
import type { Repository } from './repository.ts'
import { hasObject } from './revisions.ts'

export interface FileLine {
  path: string
  line: number
}

/** Where a line of the commit or tree `from` is now. A null line was changed or removed. */
export type Follow = (
  from: string,
  place: FileLine,
) => Promise<{ path: string; line: number | null }>

type Hunk = { start: number; removed: number; added: number }

/**
 * Follows lines to `to` by git's own diff, since a line's text may stand in a file many times.
 * Where git no longer has `from`, nothing is known to have moved.
 */
export function lineFollower(repo: Repository, to: string): Follow {
  const changesSince = once(async (from) =>
    from !== to && (await hasObject(repo, from)) ? listChanges(repo, { from, to }) : [],
  )
  const hunks = new Map<string, Promise<Hunk[]>>()
  return async (from, { path, line }) => {
    const change = (await changesSince(from)).find((each) => (each.oldPath ?? each.path) === path)
    if (!change) return { path, line }
    const key = `${from}:${path}`
    const read = hunks.get(key) ?? hunksOf(repo, { from, to }, change)
    hunks.set(key, read)
    return { path: change.path, line: through(await read, line) }
  }
}

function once<Value>(read: (key: string) => Promise<Value>): (key: string) => Promise<Value> {
  const known = new Map<string, Promise<Value>>()
  return (key) => {
    const value = known.get(key) ?? read(key)
    known.set(key, value)
    return value
  }
}

async function hunksOf(
  repo: Repository,
  range: Range,
  file: { path: string; oldPath: string | null },
): Promise<Hunk[]> {
  const { stdout } = await patchOfFile(repo, range, file, { flags: ['-U0', '--ignore-cr-at-eol'] })
  return [...stdout.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/g)].map(
    ([, start, removed = '1', added = '1']) => ({
      // A hunk that removes nothing is numbered by the line before it.
      start: Number(start) + (removed === '0' ? 1 : 0),
      removed: Number(removed),
      added: Number(added),
    }),
  )
}

function through(hunks: readonly Hunk[], line: number): number | null {
  const above = hunks.filter(({ start }) => start <= line)
  if (above.some(({ start, removed }) => line < start + removed)) return null
  return above.reduce((at, { added, removed }) => at + added - removed, line)
}
