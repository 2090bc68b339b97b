import { describe, expect, it } from 'vitest'
import { inboxHooks } from '../../src/main/agents/claude/hooks.ts'
import { patienceMs } from '../../src/main/turns/patience.ts'

it('writes the paths of Windows as Git Bash reads them', () => {
  const lines = JSON.stringify(inboxHooks(String.raw`C:\Users\Ann Lee\.downbeat\call`, '\\'))
  expect(lines).toContain(`set -- 'C:/Users/Ann Lee/.downbeat/call/inbox'/*.note;`)
  expect(lines).not.toContain('\\\\')
})

describe('the wait for permission', () => {
  it('is two minutes unless the environment says otherwise', () => {
    expect([patienceMs({}), patienceMs({ DOWNBEAT_ASK_SECONDS: '0' })]).toEqual([120_000, 0])
  })

  it.each(['soon', '-1', '1.5', '3601'])('cannot be %s', (given) => {
    expect(() => patienceMs({ DOWNBEAT_ASK_SECONDS: given })).toThrow(
      `from 0 to 3600, not "${given}"`,
    )
  })
})
