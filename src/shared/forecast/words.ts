import { PROVIDER_NAMES, splitAgent } from '../settings.ts'
import type { Prediction, Range, Spending } from '../views/forecast.ts'
import { count, listInProse } from '../wording.ts'
import type { Forecast, Gap } from './forecast.ts'
import type { Split } from './split.ts'
import { LEAST_TASKS } from './unit-costs.ts'

/** The console and the terminal each write these in their own way. */
export interface Formats {
  moment: (at: number) => string
  tokens: (tokens: number) => string
}

function agentName(agent: string): string {
  const { provider, model } = splitAgent(agent)
  return model ? `${PROVIDER_NAMES[provider]} (${model})` : PROVIDER_NAMES[provider]
}

const windowName = ({ provider, name }: Prediction['windows'][number]): string =>
  `${PROVIDER_NAMES[provider]}'s ${name} window`

/** In whole steps. Rounding both ends outwards must not widen a range past a factor of two. */
function span({ low, high }: Range, step: number, format: (amount: number) => string): string {
  const to = Math.round(high / step)
  const from = Math.max(Math.round(low / step), Math.ceil(to / 2))
  return [...new Set([from, to].map((steps) => format(steps * step)))].join('–')
}

const percent = (share: Range): string =>
  share.high < 1 ? 'under 1%' : `${span(share, 1, String)}%`

/** To two digits. */
const tokenRange = (range: Range, { tokens }: Formats): string =>
  span(range, 10 ** Math.max(0, Math.floor(Math.log10(range.low)) - 1), tokens)

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1)

/** "expect one wait until 21:00; done by about 23:30". */
function schedule({ waits, endsAt, windows }: Prediction, { moment }: Formats): string {
  const done = `done by about ${moment(endsAt)}`
  const [first] = waits
  if (!first)
    return windows.length > 0 ? `expect no wait; ${done}` : `${done}, if no limit is reached`
  const how = waits.length === 1 ? 'one wait' : `${waits.length} waits, the first`
  return `expect ${how} until ${moment(first.until)}; ${done}`
}

function gapInWords(gap: Gap): string {
  const agent = agentName(gap.agent)
  if (gap.kind === 'review') return `Reviews by ${agent} are left out: too few have finished.`
  return gap.kind === 'windows'
    ? `${agent} has reported no window, so its limits are left out.`
    : `The ${gap.name} window of ${agent} is left out: it has moved too little to go by.`
}

interface Context {
  maxTokens: number | null
  /** What the run has used already, as in planning. */
  tokens: number
  /** Other runs that are at work or queued. */
  others: number
  /** It starts only once another run is done. */
  follows: boolean
}

/** `lines` are the forecast. `notes` say what it goes by, and what it leaves out. */
export function forecastInWords(
  forecast: Forecast,
  { maxTokens, tokens: used, others, follows }: Context,
  formats: Formats,
): { lines: string[]; notes: string[] } {
  if (forecast.kind === 'too-little-history') {
    const who = listInProse(forecast.agents.map(agentName))
    const each = forecast.agents.length > 1 ? 'each of ' : ''
    return {
      lines: [],
      notes: [
        `Too little history to tell whether the quota will last. That takes ${LEAST_TASKS} tasks finished by ${each}${who}.`,
      ],
    }
  }
  if (forecast.kind === 'no-end')
    return {
      lines: ['The plan needs more of a window than is left, and no end is in sight.'],
      notes: [],
    }

  const { prediction, gaps, tasks, isRough } = forecast
  const strain = ({ share, left }: Prediction['windows'][number]): number =>
    share.high / Math.max(1, left ?? 100)
  const [tightest, ...rest] = prediction.windows
    .toSorted((a, b) => strain(b) - strain(a))
    .map((window) => {
      const { share, left } = window
      const state = left === null ? 'it resets before the start' : `${left}% is left`
      return `${share.high < 1 ? '' : 'about '}${percent(share)} of ${windowName(window)}; ${state}`
    })
  const reachesCeiling = maxTokens !== null && used + prediction.tokens.high > maxTokens
  const lines = [
    [tightest, schedule(prediction, formats)].filter(Boolean).join('; '),
    ...rest,
    `about ${tokenRange(prediction.tokens, formats)} tokens${reachesCeiling ? `, so it may pause at its ceiling of ${formats.tokens(maxTokens)}` : ''}`,
  ]
  const notes = [
    `Going by ${count(tasks, 'finished task')}.`,
    ...(isRough ? ['The outcome may well fall outside these ranges.'] : []),
    ...gaps.map(gapInWords),
    ...(follows ? ['The times leave out its wait for the run before it.'] : []),
    ...(others > 0
      ? [`It does not count ${count(others, 'other run')} at work or in the queue.`]
      : []),
  ]
  return { lines: lines.map((line) => `${capital(line)}.`), notes }
}

export function splitInWords({ agent, taskIds, forecast }: Split, formats: Formats): string {
  const outcome = schedule(forecast.prediction, formats)
  return `With ${count(taskIds.length, 'task')} on ${agentName(agent)} (${listInProse(taskIds)}): ${outcome}.`
}

/** Each figure of the forecast, beside what came of it. */
export function spendingInWords(
  { predicted, actual }: Spending,
  endedAt: number | null,
  formats: Formats,
): { name: string; actual: string; predicted: string }[] {
  const soFar = endedAt === null ? ' so far' : ''
  return [
    {
      name: 'Tokens for tasks',
      actual: formats.tokens(actual.tokens) + soFar,
      predicted: tokenRange(predicted.tokens, formats),
    },
    ...predicted.windows.map((window) => {
      const read = actual.windows.find(
        ({ provider, name }) => provider === window.provider && name === window.name,
      )
      return {
        name: windowName(window),
        actual: read ? `rose ${read.rise}%${soFar}` : 'not read',
        predicted: percent(window.share),
      }
    }),
    {
      name: 'End',
      actual: endedAt === null ? 'not yet' : formats.moment(endedAt),
      predicted: `${formats.moment(predicted.endsAt)}, after ${predicted.waits.length > 0 ? count(predicted.waits.length, 'wait') : 'no wait'}`,
    },
  ]
}
