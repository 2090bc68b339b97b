import { spawnSync } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Claim } from './job.ts'
import { processTable } from './process-table.ts'

const POLL_MS = 20
/** A process stuck in the kernel ignores even SIGKILL, and must not hold the job for ever. */
const GIVE_UP_MS = 5000

/**
 * Ends every process of a job: TERM, then KILL after `graceMs`. Agents start their tools in
 * sessions of their own, so signalling the root's group would not be enough.
 * `root` is the job's own process, given only while that pid is known to be ours.
 */
export async function killTree(claim: Claim, root: number | null, graceMs = 3000): Promise<void> {
  if (process.platform === 'win32') {
    if (root) spawnSync('taskkill', ['/PID', String(root), '/T', '/F'], { windowsHide: true })
    return
  }
  // Remembered between rounds, because a child loses its parent as the tree dies.
  const known = new Map<number, string>()
  for (let waited = 0; waited < graceMs + GIVE_UP_MS; waited += POLL_MS) {
    const table = processTable(claim).filter((row) => row.pid !== process.pid)
    const members = new Set(
      table.filter((row) => row.marked || row.group === root || known.get(row.pid) === row.start),
    )
    for (const member of members) {
      for (const row of table) if (row.parent === member.pid) members.add(row)
    }
    if (members.size === 0) return
    for (const { pid, start } of members) {
      if (waited >= graceMs) signal(pid, 'SIGKILL')
      else if (!known.has(pid)) signal(pid, 'SIGTERM')
      known.set(pid, start)
    }
    await sleep(POLL_MS)
  }
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name)
  } catch {
    // It has just ended, or has become another user's through sudo.
  }
}
