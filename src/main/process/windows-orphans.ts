import { execFile } from 'node:child_process'
import { promisify } from 'node:util'

/** A process that has ended, and a time in which its pid was certainly its own. */
interface Ended {
  pid: number
  from: number
  until: number
}

const LIST =
  "Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() }"
const LIST_TIMEOUT_MS = 20_000

/** `taskkill /T` needs a living root. But Windows never gives an orphan another parent, so it can be found. */
export async function killWindowsOrphans(root: Ended): Promise<void> {
  const listed = await promisify(execFile)('powershell.exe', ['-NoProfile', '-Command', LIST], {
    windowsHide: true,
    timeout: LIST_TIMEOUT_MS,
    // The job's outcome must be recorded even where a policy forbids PowerShell.
  }).catch(() => null)
  for (const pid of orphansOf(root, listed?.stdout ?? '')) {
    try {
      process.kill(pid)
    } catch {
      // It has ended meanwhile.
    }
  }
}

/** Each line has a pid, its parent's and its start. A parent's pid may since have gone to another. */
export function orphansOf({ pid, from, until }: Ended, listing: string): number[] {
  const rows = [...listing.matchAll(/^(\d+) (\d+) (\d+)/gm)].map(([, own, parent, start]) => ({
    pid: Number(own),
    parent: Number(parent),
    start: Number(start),
  }))
  const found = new Set(
    rows.filter(({ parent, start }) => parent === pid && start >= from && start <= until),
  )
  for (const member of found) {
    for (const row of rows)
      if (row.parent === member.pid && row.start >= member.start) found.add(row)
  }
  return [...found].map((row) => row.pid)
}
