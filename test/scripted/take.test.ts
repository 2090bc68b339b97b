import { appendFileSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { readCalls } from '../../src/main/scripted/calls.ts'
import { scriptedEnvironment } from '../../src/main/scripted/environment.ts'
import type { Rule } from '../../src/main/scripted/scenario.ts'
import { openStage } from '../../src/main/scripted/stage.ts'
import { beginTake, type Call } from '../../src/main/scripted/take.ts'
import { InputError } from '../../src/shared/input-error.ts'

const saying = (...texts: string[]) => texts.map((done) => ({ end: { done } }))

function setUp(...rules: Rule[]) {
  const folder = mkdtempSync(join(tmpdir(), 'downbeat-take-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const stage = openStage(scriptedEnvironment({ rules }, folder).DOWNBEAT_SCENARIO)
  const ask = (prompt: string, call: Partial<Call> = {}) => {
    const usual = { pid: 1, readOnly: false, cwd: folder, argv: [], slot: null }
    const session = crypto.randomUUID()
    const outcome = beginTake(stage, { ...usual, provider: 'claude', session, prompt, ...call })
      .finish!()
    return 'text' in outcome ? outcome.text : outcome.kind
  }
  return { folder, ask }
}

it('plays the turns in order and repeats the last, for each task on its own', () => {
  const { ask } = setUp({ match: { task: '*' }, turns: saying('first', 'second') })
  const prompts = ['# Task a: A', '# Task b: B', '# Repair task a: A', '# Continue task a: A']
  expect(prompts.map((prompt) => ask(prompt))).toEqual(['first', 'first', 'second', 'second'])
})

it('takes the first rule whose conditions all hold', () => {
  const { ask } = setUp(
    { match: { heading: '# Plan', readOnly: true }, turns: saying('plan') },
    { match: { task: 'api', provider: 'codex' }, turns: saying('api') },
    { match: { task: 'follow-up*', includes: ['red', 'blue'] }, turns: saying('follow') },
    { turns: saying('other') },
  )
  expect(ask('\uFEFF\r\n# Plan the work\r\n', { readOnly: true })).toBe('plan')
  expect(ask('# Plan the work')).toBe('other')
  expect(ask('Spec:\n# Plan the work', { readOnly: true })).toBe('other')
  expect(ask('# Task api: Title: more', { provider: 'codex' })).toBe('api')
  expect(ask('# Task api-docs: Title', { provider: 'codex' })).toBe('other')
  expect(ask('# Task api: Title')).toBe('other')
  expect(ask('# Task follow-up-2: red\nblue')).toBe('follow')
  expect(ask('# Task follow-up-2: red')).toBe('other')
})

it('fails a call that no rule matches, naming its prompt', () => {
  expect(setUp().ask('# Task a: A\nmore')).toBe(
    'The scenario has no rule for the prompt "# Task a: A".',
  )
})

it('refuses every call to a limited provider until the reset, at no cost in turns', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const { ask } = setUp(
    { match: { task: 'a' }, turns: [{ end: { limit: { resetsIn: 60, lasting: true } } }] },
    { match: { task: '*' }, turns: saying('first', 'second') },
  )
  expect(ask('# Task a: A')).toBe('limit')
  expect(ask('# Task b: B', { session: 'b' })).toBe('limit')
  expect(ask('# Task c: C', { provider: 'codex' })).toBe('first')
  vi.advanceTimersByTime(61_000)
  expect(ask('continue', { session: 'b' })).toBe('first')
})

it('reads the log past a record that a kill cut short', () => {
  const { folder, ask } = setUp({ turns: [{}] })
  ask('before')
  appendFileSync(join(folder, 'calls.jsonl'), '\n{"id":"cut')
  ask('after')
  expect(readCalls(folder).map((call) => call.prompt)).toEqual(['before', 'after'])
})

it('refuses a scenario with a mistake, saying where it is', () => {
  const write = () => setUp({ turns: [{ steps: [{ write: 'a.txt' } as never] }] })
  expect(write).toThrow(InputError)
  expect(write).toThrow('rules[0].turns[0].steps[0]')
})
