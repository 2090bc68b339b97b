import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'

/**
 * The processes whose environment holds this entry, such as a sandbox's own HOME. Agents are
 * detached, so they cannot be found as descendants. Windows does not show environments.
 */
export function processesWith(entry: string): number[] {
  if (process.platform === 'win32') return []
  if (process.platform === 'darwin') {
    const table = execFileSync('ps', ['-xEww', '-o', 'pid=,command='], { maxBuffer: 2 ** 28 })
    const lines = table.toString().split('\n')
    return lines.filter((line) => line.includes(entry)).map((line) => Number.parseInt(line))
  }
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name))
  return pids.filter((pid) => environmentOf(pid).includes(entry)).map(Number)
}

function environmentOf(pid: string): string[] {
  try {
    return readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0')
  } catch {
    return []
  }
}

export function kill(pid: number) {
  try {
    process.kill(pid, 'SIGKILL')
  } catch {
    // It ended by itself meanwhile.
  }
}
