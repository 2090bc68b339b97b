import { stripVTControlCharacters } from 'node:util'
import type { Exit } from '../../process/job.ts'
import { billingStop, creditsStop } from './billing.ts'
import type { Verdict } from './call.ts'
import type { Provider, Seen } from '../provider.ts'

interface Evidence {
  provider: Provider
  exit: Exit
  /** What the CLI itself said of the call. */
  own: Verdict | null
  seen: Seen
  stderr: string
}

/** What a shell reports for SIGHUP, SIGINT, SIGKILL and SIGTERM. */
const KILLED = [129, 130, 137, 143]

/** Weighs how the process ended against what it said. Work that was finished is never thrown away. */
export function verdictOf({ provider: { name }, exit, own, seen, stderr }: Evidence): Verdict {
  switch (exit.reason) {
    case 'cancelled':
      return own?.kind === 'done' ? own : { kind: 'cancelled', message: 'The agent was stopped.' }
    case 'halted':
      if (exit.cause === 'credits') {
        const { model = 'its model' } = seen
        return creditsStop(
          model,
          `${name} began to spend paid credits on ${model}. Choose another model, or allow paid overage in the settings.`,
        )
      }
      return exit.cause === 'overage'
        ? billingStop(
            'overage',
            `${name} has used up the subscription and began to use paid overage.`,
          )
        : billingStop('api-key', `${name} began to use an API key in place of the subscription.`)
    case 'not-started':
      return { kind: 'failed', message: `${name} could not be started. ${exit.message}` }
    case 'timed-out':
    case 'stalled': {
      if (own) return own
      if (seen.retrying) return { kind: 'passing-fault', message: seen.retrying }
      const what = exit.reason === 'stalled' ? 'was silent for too long' : 'reached its time limit'
      return { kind: 'stalled', message: `${name} ${what} and was stopped.` }
    }
    case 'lingered':
    case 'lost':
      return own ?? { kind: 'lost', message: `${name} was interrupted before it had finished.` }
    case 'exited': {
      if (own) return own
      if (exit.code === null || KILLED.includes(exit.code)) {
        return { kind: 'lost', message: `${name} was ended by ${exit.signal ?? 'a signal'}.` }
      }
      const lastWords = stripVTControlCharacters(stderr).trim().split('\n').slice(-6).join('\n')
      const message = `${name} exited with code ${exit.code} and no result. ${lastWords.slice(-2000)}`
      return { kind: isStumble(stderr) ? 'passing-fault' : 'failed', message: message.trim() }
    }
  }
}

/** CLIs that start together can meet each other's half-written files, or a session not yet let go. */
function isStumble(stderr: string): boolean {
  return /JSON Parse error|Unexpected (EOF|end of JSON)|database is locked|already has an active writer|\b(EBUSY|EAGAIN|ETXTBSY)\b/.test(
    stderr,
  )
}
