import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { procStat } from './identity.ts'
import type { Claim } from './job.ts'

export interface ProcessRow {
  pid: number
  parent: number
  group: number
  start: string
  /** Whether it inherited the job's marker, which finds it even after it has left the tree. */
  marked: boolean
}

/** The living processes that could belong to a job, on Linux and macOS. */
export function processTable(claim: Claim): ProcessRow[] {
  return process.platform === 'linux' ? fromProc(claim) : fromPs(claim)
}

function fromProc({ keeper, marker }: Claim): ProcessRow[] {
  const keeperTicks = Number(keeper.start.split(':')[1])
  return readdirSync('/proc').flatMap((name) => {
    const pid = Number(name)
    const fields = Number.isInteger(pid) ? procStat(pid) : null
    const start = fields?.[19]
    // Nothing older than the keeper can descend from it.
    if (!fields || !start || fields[0] === 'Z' || Number(start) < keeperTicks) return []
    const [parent, group] = [Number(fields[1]), Number(fields[2])]
    return [{ pid, parent, group, start, marked: hasVariable(pid, marker) }]
  })
}

function hasVariable(pid: number, name: string): boolean {
  try {
    return readFileSync(`/proc/${pid}/environ`).includes(`${name}=`)
  } catch {
    return false
  }
}

function fromPs({ marker }: Claim): ProcessRow[] {
  const columns = 'pid=,ppid=,pgid=,state=,lstart=,command='
  // -E appends each process's environment to its command.
  const { stdout, error } = spawnSync('/bin/ps', ['-axwwE', '-o', columns], {
    encoding: 'utf8',
    env: { TZ: 'UTC', LC_ALL: 'C' },
    maxBuffer: Infinity,
  })
  if (error) throw error
  return stdout.split('\n').flatMap((line) => {
    const [, pid, parent, group, start] =
      /^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.{24})/.exec(line) ?? []
    if (!start) return []
    const marked = line.includes(`${marker}=`)
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), start, marked }]
  })
}
