import { expect, it } from 'vitest'
import { parseResetTime } from '../../src/main/agents/call/reset-time.ts'

const NOW = '2026-08-03T10:00Z'

it.each([
  ['next', "You've hit your limit · resets 10pm (America/New_York)", NOW, '2026-08-04T02:00Z'],
  [
    'next',
    "You've hit your weekly limit · resets Jun 29, 3am (Asia/Singapore)",
    '2026-06-27',
    '2026-06-28T19:00Z',
  ],
  ['next', 'resets Jan 2, 3am (UTC)', '2026-12-30', '2027-01-02T03:00Z'],
  ['next', 'resets 9am', NOW, '2026-08-04T07:00Z'],
  ['next', 'resets 3pm', '2026-08-03T13:00:20Z', '2026-08-03T13:00Z'],
  ['next', 'resets 11:59pm (UTC)', '2026-08-04T00:00:10Z', '2026-08-03T23:59Z'],
  ['next', 'resets 9am (Europe/Berlin)', '2026-10-24T20:00Z', '2026-10-25T08:00Z'],
  ['next', 'resets 6:30pm (Asia/Kolkata) · /upgrade to go on', NOW, '2026-08-03T13:00Z'],
  ['next', 'resets Wed 9am (UTC)', NOW, '2026-08-05T09:00Z'],
  ['next', 'resets 3pm (Middle/Earth)', NOW, null],
  ['next', 'resets 3pm on the next billing day', NOW, null],
  ['next', 'resets Aug 9', NOW, null],
  ['today', 'You’ve hit your usage limit. Try again at 3:05 PM.', NOW, '2026-08-03T13:06Z'],
  ['today', 'Try again at 9:05\u202fAM.', NOW, '2026-08-03T07:06Z'],
  [
    'today',
    "You've hit your usage limit. Try again in 4 days 20 hours 9 minutes.",
    NOW,
    '2026-08-08T06:09Z',
  ],
  ['today', 'or try again at Jul 5th, 2026 8:19 PM.', '2026-06-05', '2026-07-05T18:19Z'],
  ['today', 'try again at Jun 11th, 2026 12:27 AM.', '2026-06-09', '2026-06-10T22:27Z'],
  ['today', "You've hit your usage limit. Try again later.", NOW, null],
] as const)('reads (%s) "%s" at %s as %s', async (bareTime, message, now, expected) => {
  const instant = await parseResetTime(message, {
    now: Date.parse(now),
    zone: 'Europe/Berlin',
    bareTime,
  })
  expect(instant && new Date(instant)).toEqual(expected && new Date(expected))
})
