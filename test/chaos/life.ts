import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import type { RunView } from '../../src/shared/views/run.ts'
import type { Answer, Message } from './host.ts'

/** A moment is counted in the app's own updates, so that a slow machine spreads kills as a fast one does. */
export interface Kill {
  afterUpdates: number
  delayMs: number
  withGit: boolean
}

export interface Host {
  args: string[]
  env: NodeJS.ProcessEnv
  /** What the user does about a run that has settled. Null once it is over. */
  answer: (run: RunView) => Answer | null
}

const HANG_MS = 180_000

/** One start of the app, up to its death or the end of the run. */
export async function live({ args, env, answer }: Host, planned: Kill | undefined) {
  // Git shares the app's process group. Keepers have their own.
  const host = spawn(process.execPath, args, { env, detached: true })
  const closed = once(host, 'close')
  let complaint = ''
  host.stderr.on('data', (chunk) => (complaint += chunk))
  // An answer may meet a host that has just been killed.
  host.stdin.on('error', () => {})
  let killed = false
  const strike = () => {
    if (host.pid === undefined || host.exitCode !== null) return
    killed = true
    process.kill(planned?.withGit ? -host.pid : host.pid, 'SIGKILL')
  }
  const hang = setTimeout(() => {
    complaint += `It did nothing for ${HANG_MS / 1000} s.`
    host.kill('SIGKILL')
  }, HANG_MS)

  let timer: NodeJS.Timeout | undefined
  let found: RunView | null = null
  let ended: RunView | undefined
  let updates = 0
  try {
    for await (const line of createInterface(host.stdout)) {
      hang.refresh()
      const message: Message = JSON.parse(line)
      if (message.type === 'opened') found = message.run
      if (updates++ === planned?.afterUpdates && !ended) timer = setTimeout(strike, planned.delayMs)
      if (message.type !== 'settled' || killed) continue
      const call = answer(message.run)
      if (call) host.stdin.write(`${JSON.stringify(call)}\n`)
      else {
        ended = message.run
        clearTimeout(timer)
        host.stdin.end()
      }
    }
  } finally {
    clearTimeout(timer)
    clearTimeout(hang)
  }
  await closed
  assert(ended ?? killed, `the app ended by itself, before the run did. ${complaint}`)
  return { found, ended }
}
