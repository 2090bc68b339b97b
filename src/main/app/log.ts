import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'

const MAX_BYTES = 2 * 2 ** 20

/** Takes names and ids alone: no prompt, output or environment, and so no secret. */
export type Log = (event: string, fields?: Record<string, string | number | null>) => void

/** JSON Lines in `logs/downbeat.log`, with the two megabytes before them in `downbeat.1.log`. */
export function openLog(home: string): Log {
  const folder = join(home, 'logs')
  const file = join(folder, 'downbeat.log')
  mkdirSync(folder, { recursive: true })
  return (event, fields) => {
    try {
      appendFileSync(
        file,
        `${JSON.stringify({ at: new Date(), pid: process.pid, event, ...fields })}\n`,
      )
      if (statSync(file).size > MAX_BYTES) renameSync(file, join(folder, 'downbeat.1.log'))
    } catch {
      // A log that cannot be written must not stop a run.
    }
  }
}
