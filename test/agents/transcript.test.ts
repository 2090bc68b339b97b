import { appendFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import {
  readTranscript,
  searchTranscript,
  transcriptPath,
} from '../../src/main/agents/transcript/transcript.ts'
import { transcriptWindowSchema, type TranscriptEvent } from '../../src/shared/transcript.ts'
import { removeTemporaryFolders, temporaryFolder } from '../support/repository.ts'
import { fakeCall, recording } from './support.ts'

afterAll(removeTemporaryFolders)

const said = (text: string) => ({ type: 'item.completed', item: { type: 'agent_message', text } })
const dirOf = async (provider: string, stdout: string | object[]) =>
  (await fakeCall(provider, { stdout })).call.dir
const textsOf = ({ events }: { events: TranscriptEvent[] }) =>
  events.map((event) => 'text' in event && event.text)

describe('a transcript', () => {
  it.each(['claude', 'codex'])('shows an edit by %s as a call and its result', async (provider) => {
    const cwd = temporaryFolder()
    const { call } = await fakeCall(
      provider,
      { stdout: recording(`${provider}-edit`).replaceAll('/repo', cwd) },
      { cwd },
    )
    const { events } = transcriptWindowSchema.parse(await readTranscript(call.dir))
    const at = events.findIndex((event) => event.type === 'tool-call' && event.kind === 'edit')
    expect(events[at]).toMatchObject({ title: expect.stringMatching(/^[ab]\.txt/) })
    expect(events[at + 1]).toMatchObject({
      type: 'tool-result',
      ok: true,
      callId: Reflect.get(events[at]!, 'callId'),
    })
    expect(events.at(-1)).toMatchObject({ type: 'prose', text: 'Done.' })
  })

  it('counts only the lines that an edit changes', async () => {
    const input = { file_path: 'a', old_string: 'a\nb\nz', new_string: 'a\nc\nd\nz' }
    const dir = await dirOf('claude', [
      { type: 'assistant', message: { content: [{ type: 'tool_use', name: 'Edit', input }] } },
    ])
    expect((await readTranscript(dir)).events).toMatchObject([
      { added: 2, removed: 1, input: ' a\n-b\n+c\n+d\n z' },
    ])
  })

  it('pages backward and forward over the same events, with the same keys', async () => {
    const dir = await dirOf(
      'codex',
      Array.from({ length: 3000 }, (_, n) => [said(`語 ${n}`), { type: 'turn.started' }]).flat(),
    )
    const backward: TranscriptEvent[] = []
    for (let before: number | undefined; before !== 0;) {
      const window = await readTranscript(dir, { before, limit: 700 })
      backward.unshift(...window.events)
      before = window.start
    }
    const forward: TranscriptEvent[] = []
    for (
      let window = { end: 0, more: true, events: forward };
      window.more;
      forward.push(...window.events)
    ) {
      window = await readTranscript(dir, { after: window.end, limit: 900 })
    }
    expect(textsOf({ events: forward })).toEqual(Array.from({ length: 3000 }, (_, n) => `語 ${n}`))
    expect(backward).toEqual(forward)
    expect(new Set(forward.map(({ key }) => key)).size).toBe(3000)
    expect(textsOf(await readTranscript(dir, { limit: 2 }))).toEqual(['語 2998', '語 2999'])
  })

  it('holds back a line that is still being written', async () => {
    const dir = await dirOf('codex', [said('one')])
    rmSync(join(dir, 'exit.json'))
    const line = JSON.stringify(said('two'))
    appendFileSync(transcriptPath(dir), line.slice(0, 20))
    const first = await readTranscript(dir)
    expect(textsOf(first)).toEqual(['one'])
    appendFileSync(transcriptPath(dir), `${line.slice(20)}\n`)
    expect(textsOf(await readTranscript(dir, { after: first.end }))).toEqual(['two'])
  })

  it('is empty before the call', async () => {
    expect(await readTranscript(join(temporaryFolder(), 'none'))).toEqual({
      events: [],
      start: 0,
      end: 0,
      more: false,
    })
  })

  it('shows escape codes and markup as text', async () => {
    const dir = await dirOf('codex', [said('\x1b]0;x\x07<b>\x9b2J\u202e\r\n\tend')])
    expect(textsOf(await readTranscript(dir))).toEqual(['␛]0;x␇<b>\ufffd2J\ufffd\n\tend'])
  })

  it('cuts a huge event for display, yet finds text in the part that is cut', async () => {
    const dir = await dirOf('codex', [
      said('first'),
      said(`${'a'.repeat(1e6)}Needle(1)${'z'.repeat(1e6)}`),
      said('x'.repeat(34e6)),
    ])
    const { matches } = await searchTranscript(dir, 'needle(1')
    expect(matches).toMatchObject([{ excerpt: expect.stringContaining('aNeedle(1)z') }])
    const { events } = await readTranscript(dir, { after: matches[0]!.cursor })
    expect(events).toMatchObject([
      { key: matches[0]!.key, truncated: true },
      { type: 'notice', text: 'A line of 32 MB is not shown.' },
    ])
    expect(JSON.stringify(events).length).toBeLessThan(25_000)
  })

  it('searches what is shown and not the protocol, up to a limit', async () => {
    const dir = await dirOf('codex', [said('say "Привет"'), said('"привет" again')])
    expect(await searchTranscript(dir, '"ПРИВЕТ"', { limit: 1 })).toMatchObject({
      matches: [{ cursor: 0 }],
      more: true,
    })
    expect((await searchTranscript(dir, 'again привет')).matches).toMatchObject([
      { excerpt: '"привет" again' },
    ])
    expect(await searchTranscript(dir, 'agent_message')).toEqual({ matches: [], more: false })
  })
})
