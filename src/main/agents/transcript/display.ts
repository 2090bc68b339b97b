import { isAbsolute, relative } from 'node:path'
import type { TranscriptEvent } from '../../../shared/transcript.ts'
import { visible } from '../../../shared/visible.ts'
import type { Line } from '../../process/lines.ts'
import type { EventBody, Provider } from '../provider.ts'

const TEXT_CHARS = 20_000
const TITLE_CHARS = 200

/** The events of a line as the CLI gave them. `value` is the line's JSON, if it has any. */
export function bodiesOfLine(
  provider: Provider,
  cwd: string,
  line: Line,
  value: unknown,
): EventBody[] {
  if (value !== undefined) return provider.events(value, cwd)
  if (line.text === null) {
    const megabytes = Math.round((line.end - line.start) / 2 ** 20)
    const text = `A line of ${megabytes} MB is not shown.`
    return [{ type: 'notice', level: 'warning', text, truncated: true }]
  }
  const text = line.text.trim()
  return text ? [{ type: 'notice', level: 'info', text }] : []
}

export const keyOf = (line: Line, index: number): string => `${line.start}.${index}`

/** The same events, keyed and fit to be shown. */
export function eventsOfLine(
  provider: Provider,
  cwd: string,
  line: Line,
  value: unknown,
): TranscriptEvent[] {
  return bodiesOfLine(provider, cwd, line, value).map((body, index) => ({
    key: keyOf(line, index),
    ...forDisplay(body),
  }))
}

/** The part of an event that may be long. */
export function mainText(body: EventBody): string {
  if (body.type === 'tool-call') return body.input
  return body.type === 'tool-result' ? body.output : body.text
}

function forDisplay(body: EventBody): EventBody {
  const whole = mainText(body)
  const cut = whole.length > TEXT_CHARS
  // A command's verdict is at its end, so both ends are kept.
  const text = inert(
    cut ? `${whole.slice(0, TEXT_CHARS / 2)}\n…\n${whole.slice(-TEXT_CHARS / 2)}` : whole,
  )
  const mark = cut ? { truncated: true } : {}
  if (body.type === 'tool-result') return { ...body, ...mark, output: text }
  if (body.type !== 'tool-call') return { ...body, ...mark, text }
  return { ...body, ...mark, input: text, name: oneLine(body.name), title: oneLine(body.title) }
}

export function oneLine(text: string): string {
  const line = inert(text.slice(0, TITLE_CHARS).replace(/\s+/g, ' ').trim())
  return text.length > TITLE_CHARS ? `${line}…` : line
}

const inert = (text: string): string => visible(text.toWellFormed().replace(/\r\n?/g, '\n'))

export function shortPath(path: string, cwd: string): string {
  const short = isAbsolute(path) ? relative(cwd, path) : path
  return /^\.\.([\\/]|$)/.test(short) ? path : short || '.'
}
