import { existsSync } from 'node:fs'
import { searchFor } from '../../../shared/search.ts'
import type {
  TranscriptEvent,
  TranscriptQuery,
  TranscriptSearch,
  TranscriptWindow,
} from '../../../shared/transcript.ts'
import { jobFile } from '../../process/job-files.ts'
import { linesAfter, linesBefore } from '../../process/lines.ts'
import { parseJson } from '../../process/parse-json.ts'
import { readCallRecord } from '../call/call-files.ts'
import { bodiesOfLine, eventsOfLine, keyOf, mainText, oneLine } from './display.ts'
import type { Provider } from '../provider.ts'
import { providers } from '../registry.ts'

const EVENTS = 200
const MATCHES = 500
const EXCERPT_CHARS = 40

/** A window of a call's events, live or finished. Its cost does not depend on the file's size. */
export async function readTranscript(
  dir: string,
  { before = Infinity, after, limit = EVENTS }: TranscriptQuery = {},
): Promise<TranscriptWindow> {
  const source = open(dir)
  if (!source) return { events: [], start: after ?? 0, end: after ?? 0, more: false }
  const { provider, cwd, path, complete } = source
  const forward = after !== undefined
  const batches = forward ? linesAfter(path, after, complete) : linesBefore(path, before, complete)
  const groups: TranscriptEvent[][] = []
  let start = after ?? Infinity
  let end = after ?? 0
  let count = 0
  const window = (more: boolean): TranscriptWindow => ({
    events: (forward ? groups : groups.toReversed()).flat(),
    start: Math.min(start, end),
    end,
    more,
  })
  for await (const lines of batches) {
    for (const line of lines) {
      if (count >= limit) return window(forward)
      const events = eventsOfLine(provider, cwd, line, parseJson(line.text))
      groups.push(events)
      count += events.length
      start = Math.min(start, line.start)
      end = Math.max(end, line.end)
    }
  }
  return window(false)
}

/** Finds the events that hold every word, also in the parts that are cut for display. */
export async function searchTranscript(
  dir: string,
  text: string,
  { limit = MATCHES, signal }: { limit?: number; signal?: AbortSignal } = {},
): Promise<TranscriptSearch> {
  const matches: TranscriptSearch['matches'] = []
  const source = open(dir)
  if (!source || text.trim() === '') return { matches, more: false }
  const { provider, cwd, path, complete } = source
  const search = searchFor(text)
  for await (const lines of linesAfter(path, 0, complete)) {
    signal?.throwIfAborted()
    for (const line of lines) {
      const bodies = bodiesOfLine(provider, cwd, line, parseJson(line.text))
      for (const [index, body] of bodies.entries()) {
        const haystack = body.type === 'tool-call' ? `${body.title}\n${body.input}` : mainText(body)
        if (!search.matches(haystack)) continue
        if (matches.length === limit) return { matches, more: true }
        const at = search.indexIn(haystack)
        const around = haystack
          .normalize()
          .slice(Math.max(0, at - EXCERPT_CHARS), at + text.length + EXCERPT_CHARS)
        matches.push({ key: keyOf(line, index), cursor: line.start, excerpt: oneLine(around) })
      }
    }
  }
  return { matches, more: false }
}

/** What each of a call's commands printed, uncut. */
export async function toolOutputs(dir: string): Promise<string[]> {
  const source = open(dir)
  if (!source) return []
  const { provider, cwd, path, complete } = source
  const commands = new Set<string>()
  const outputs: string[] = []
  for await (const lines of linesAfter(path, 0, complete)) {
    for (const body of lines.flatMap((line) =>
      bodiesOfLine(provider, cwd, line, parseJson(line.text)),
    )) {
      if (body.type === 'tool-call' && body.kind === 'command') commands.add(body.callId)
      if (body.type === 'tool-result' && commands.has(body.callId)) outputs.push(body.output)
    }
  }
  return outputs
}

/** The file to watch for a transcript's growth. */
export const transcriptPath = (dir: string): string => jobFile(dir, 'output')

function open(
  dir: string,
): { provider: Provider; cwd: string; path: string; complete: boolean } | null {
  const record = readCallRecord(dir)
  if (!record) return null
  const complete = existsSync(jobFile(dir, 'exit'))
  return {
    provider: providers.get(record.provider),
    cwd: record.cwd,
    path: transcriptPath(dir),
    complete,
  }
}
