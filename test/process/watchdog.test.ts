import { describe, expect, it } from 'vitest'
import { claude } from '../../src/main/agents/claude/provider.ts'
import { codex } from '../../src/main/agents/codex/provider.ts'
import { createWatchdog } from '../../src/main/process/watchdog.ts'

const watch = { startMs: 30_000, stallMs: 100_000, toolStallMs: 300_000, graceMs: 5000 }

/** Plays lines and, for a number, that many seconds. Then gives the reason and the seconds to the end. */
function endOf(provider: typeof claude, ...script: (object | number)[]) {
  const watchdog = createWatchdog({
    timeoutMs: 1_000_000,
    watch: { ...watch, rules: provider.rules({}) },
  })
  for (const step of script) {
    if (typeof step === 'object') expect(watchdog.line(step)).toBeNull()
    else for (let second = 0; second < step; second++) expect(watchdog.tick(1000)).toBeNull()
  }
  for (let seconds = 1; ; seconds++) {
    const ending = watchdog.tick(1000)
    if (ending) return [ending.reason, seconds]
  }
}

const init = { type: 'system', subtype: 'init', apiKeySource: 'none' }
const use = { type: 'assistant', message: { content: [{ type: 'tool_use', id: 'a' }] } }
const used = { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 'a' }] } }
const result = { type: 'result' }
const background = { type: 'system', subtype: 'task_started', is_backgrounded: true, task_id: 't' }

describe('the watchdog', () => {
  it('gives the first line a deadline of its own', () => {
    expect(endOf(claude)).toEqual(['stalled', 30])
  })

  it('allows a longer silence only while a tool runs', () => {
    expect(endOf(claude, init, use)).toEqual(['stalled', 300])
    expect(endOf(claude, init, use, 200, used)).toEqual(['stalled', 100])
    expect(
      endOf(codex, { type: 'item.started', item: { id: 'a', type: 'command_execution' } }),
    ).toEqual(['stalled', 300])
    expect(endOf(codex, { type: 'item.started', item: { id: 'a', type: 'todo_list' } })).toEqual([
      'stalled',
      100,
    ])
  })

  it('does not take retries for progress', () => {
    expect(endOf(claude, init, 60, { type: 'system', subtype: 'api_retry' })).toEqual([
      'stalled',
      40,
    ])
    expect(endOf(codex, { type: 'turn.started' }, 60, { type: 'error' })).toEqual(['stalled', 40])
  })

  it('ends a busy process at the hard limit', () => {
    const busy = Array.from({ length: 11 }, () => [{ type: 'stream_event' }, 90]).flat()
    expect(endOf(claude, ...busy)).toEqual(['timed-out', 10])
  })

  it('gives a short grace after a result, unless work goes on', () => {
    expect(endOf(claude, init, result, 3, { type: 'rate_limit_event' })).toEqual(['lingered', 2])
    expect(endOf(claude, init, background, result)).toEqual(['lingered', 100])
    expect(endOf(claude, init, result, 3, init)).toEqual(['stalled', 100])
  })

  it('does not count a night of sleep', () => {
    const watchdog = createWatchdog({ timeoutMs: 60_000, watch: { ...watch, rules: [] } })
    watchdog.line({})
    expect(watchdog.tick(8 * 3_600_000)).toBeNull()
  })
})
