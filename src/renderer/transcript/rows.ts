import type { TranscriptEvent } from '../../shared/transcript.ts'
import { count } from '../../shared/wording.ts'

type EventOf<Type extends TranscriptEvent['type']> = Extract<TranscriptEvent, { type: Type }>

export interface ToolUse {
  call: EventOf<'tool-call'>
  result: EventOf<'tool-result'> | null
}

export type Row =
  | EventOf<'prose' | 'thinking' | 'notice'>
  /** A result whose call lies before the window. */
  | EventOf<'tool-result'>
  | { type: 'tool'; key: string; use: ToolUse }
  /** Successive reads and searches, which are rarely worth a line each. */
  | { type: 'exploration'; key: string; uses: ToolUse[] }

/** A group is drawn whole when it is open, so it is kept to a size that draws at once. */
const MAX_GROUP = 50

/** Pairs each tool call with its result, and folds the agent's looking around into one line. */
export function toRows(events: readonly TranscriptEvent[]): Row[] {
  const rows: Row[] = []
  const uses = new Map<string, ToolUse>()
  for (const event of events) {
    if (event.type === 'tool-call') {
      const use: ToolUse = { call: event, result: null }
      uses.set(event.callId, use)
      addUse(rows, use)
    } else if (event.type === 'tool-result') {
      const use = uses.get(event.callId)
      if (use) use.result = event
      else rows.push(event)
    } else {
      rows.push(event)
    }
  }
  return rows
}

function addUse(rows: Row[], use: ToolUse): void {
  const last = rows.at(-1)
  if (explores(use) && last?.type === 'exploration' && last.uses.length < MAX_GROUP) {
    last.uses.push(use)
  } else if (explores(use) && last?.type === 'tool' && explores(last.use)) {
    rows[rows.length - 1] = { type: 'exploration', key: last.key, uses: [last.use, use] }
  } else {
    rows.push({ type: 'tool', key: use.call.key, use })
  }
}

function explores({ call }: ToolUse): boolean {
  return call.kind === 'read' || call.kind === 'search'
}

export function toolHolds({ call, result }: ToolUse, key: string | null): boolean {
  return call.key === key || result?.key === key
}

/** Whether the event with this key is shown by the row. */
export function rowHolds(row: Row, key: string | null): boolean {
  if (row.type === 'tool') return toolHolds(row.use, key)
  if (row.type === 'exploration') return row.uses.some((use) => toolHolds(use, key))
  return row.key === key
}

/** "Read 6 files, searched twice". */
export function describeExploration(uses: readonly ToolUse[]): string {
  const reads = uses.filter(({ call }) => call.kind === 'read')
  const files = new Set(reads.map(({ call }) => call.title)).size
  const searches = uses.length - reads.length
  const read = `Read ${count(files, 'file')}`
  const times = ['once', 'twice'][searches - 1] ?? `${searches} times`
  if (searches === 0) return read
  return files === 0 ? `Searched ${times}` : `${read}, searched ${times}`
}
