import { describe, expect, it } from 'vitest'
import { formatDay, formatDuration, formatUntil } from '../../../src/renderer/format/time.ts'
import { formatTokens } from '../../../src/renderer/format/tokens.ts'
import { visible } from '../../../src/shared/visible.ts'

const at = (day: number, hour: number, minute = 0) => new Date(2026, 7, day, hour, minute).getTime()
const now = at(3, 14, 38)

describe('times', () => {
  it.each([
    [-5, '0 s'],
    [59_400, '59 s'],
    [59_600, '1 min'],
    [3_590_000, '1 h'],
    [3_900_000, '1 h 5 min'],
    [418_140_000, '4 d 20 h'],
  ])('gives %d ms as %s', (ms, text) => expect(formatDuration(ms)).toBe(text))

  it('names days by the calendar, not by hours gone', () => {
    expect(formatDay(at(2, 23, 59), at(3, 0, 1))).toBe('yesterday')
    expect(formatDay(at(1, 12), now)).toBe('Sat')
    expect(formatDay(at(20, 12), now)).toBe('20 Aug')
    expect(formatDay(new Date(2025, 7, 3).getTime(), now)).toBe('3 Aug 2025')
  })

  it('says until when a wait lasts, with the day if it is not today', () => {
    expect(formatUntil(at(3, 15), now)).toBe('at 15:00, in 22 min')
    expect(formatUntil(at(4, 3), now)).toBe('tomorrow at 03:00, in 12 h 22 min')
    expect(formatUntil(at(6, 14, 38), now)).toBe('on Thu at 14:38, in 3 d')
    expect(formatUntil(now - 1, now)).toBe('any moment now')
  })
})

it('shortens token counts without ever saying 1000k', () => {
  const counts = [840, 1240, 61_000, 999_700, 3_400_000]
  expect(counts.map(formatTokens)).toEqual(['840', '1.2k', '61k', '1M', '3.4M'])
})

it('shows escape codes and direction overrides, and leaves other scripts alone', () => {
  expect(visible('\u001b[31mred\u0007 \u202egnp.exe')).toBe('␛[31mred␇ \ufffdgnp.exe')
  expect(visible('한 글\tשלום 👩‍💻\r\n')).toBe('한 글\tשלום 👩‍💻\r\n')
})
