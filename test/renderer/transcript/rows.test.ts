import { describe, expect, it } from 'vitest'
import { describeExploration, rowHolds, toRows } from '../../../src/renderer/transcript/rows.ts'
import type { ToolKind, TranscriptEvent } from '../../../src/shared/transcript.ts'

const call = (callId: string, kind: ToolKind): TranscriptEvent => ({
  type: 'tool-call',
  key: `call ${callId}`,
  callId,
  kind,
  name: kind,
  title: callId,
  input: '',
})
const result = (callId: string): TranscriptEvent => ({
  type: 'tool-result',
  key: `result ${callId}`,
  callId,
  ok: true,
  output: `output of ${callId}`,
})

describe('the rows of a transcript', () => {
  it('pairs results with their calls when calls overlap', () => {
    expect(toRows([call('a', 'command'), call('b', 'edit'), result('b')])).toMatchObject([
      { use: { call: { callId: 'a' }, result: null } },
      { use: { call: { callId: 'b' }, result: { output: 'output of b' } } },
    ])
  })

  it('folds successive reads and searches into one row that a search can still find', () => {
    const [first, ...rest] = toRows([
      call('a', 'read'),
      result('a'),
      call('b', 'read'),
      call('c', 'search'),
      result('c'),
      call('d', 'edit'),
      call('e', 'read'),
    ])
    if (first?.type !== 'exploration') throw new Error('The reads were not folded.')
    expect(describeExploration(first.uses)).toBe('Read 2 files, searched once')
    expect(rowHolds(first, 'result c')).toBe(true)
    expect(rest.map((row) => row.type)).toEqual(['tool', 'tool'])
  })

  it('shows a result whose call lies before the window', () => {
    expect(toRows([result('a')])).toEqual([result('a')])
  })
})
