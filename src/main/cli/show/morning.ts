import type { Overview } from '../../../shared/contract.ts'
import { lineOf, morningInBrief, morningOf } from '../../../shared/morning.ts'
import { instantInWords, startInWords } from '../../../shared/views/queue.ts'
import type { RunSummary } from '../../../shared/views/run.ts'
import { count } from '../../../shared/wording.ts'
import { inQueueOrder } from './queue.ts'
import { type Line, paragraph, section, styled } from './text.ts'
import { duration } from './time.ts'

const MOST_ROWS = 8

/** The top of `list`: what needs a person, what can be merged, what ended, and what it cost. */
export function showMorning({ runs, settings }: Overview, undriven: number, now: number): Line[] {
  if (runs.every(({ archived }) => archived)) return []
  const morning = morningOf(runs, settings.notifyCommand)
  const { needsYou, ready, finished, atWork, cost, notifyFailure } = morning
  const queue = inQueueOrder(runs)
  const ended =
    cost.since === null
      ? ''
      : `${count(cost.ended, 'run')} ended since ${instantInWords(cost.since, now)}. `
  const open = cost.runs - cost.ended
  const who = cost.ended === 0 ? 'So far' : open > 0 ? `With the ${open} still open` : 'In all'
  const idle = `Nothing is driving ${count(undriven, 'run')}. Open the console, or run: downbeat resume --all`
  return [
    [styled('bold', morningInBrief(morning, queue.length))],
    `${ended}${who}: ${count(cost.tokens, 'token')}.`,
    ...(undriven > 0 ? [[styled('yellow', idle)]] : []),
    ...(notifyFailure ? [[styled('red', notifyFailure)]] : []),
    ...section('Needs you', rows(needsYou, lineOf)),
    ...section('Ready to merge', rows(ready, lineOf)),
    ...section('Finished', rows(finished, lineOf)),
    ...section('At work', rows(atWork, lineOf)),
    ...section(
      'Queue',
      rows(queue, (run) => startInWords(run, now)),
    ),
    '',
  ]
}

function rows(runs: RunSummary[], words: (run: RunSummary) => string): Line[] {
  const more = runs.length - MOST_ROWS
  return [
    ...runs.slice(0, MOST_ROWS).flatMap((run): Line[] => {
      const { tokens = 0, tookMs = null } = run.digest ?? {}
      const facts = [
        run.repoName,
        tookMs !== null && duration(tookMs),
        tokens > 0 && count(tokens, 'token'),
      ]
      return [
        [`  ${run.id}  ${run.title}  `, styled('dim', facts.filter(Boolean).join(' · '))],
        ...paragraph(words(run), ' '.repeat(run.id.length + 4)),
      ]
    }),
    ...(more > 0 ? [[styled('dim', `  and ${more.toLocaleString('en-US')} more`)]] : []),
  ]
}
