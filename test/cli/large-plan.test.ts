import { expect, it } from 'vitest'
import { desk } from './desk.ts'

const list = (length: number, item: string) => `[${`${item},`.repeat(length - 1)}${item}]`

it.each<[string, string, () => string]>([
  ['its own JSON', '2,000', () => `{"tasks":${list(900_000, '{"id":"task","title":"Task"}')}}`],
  ['faulty tasks, just few enough to parse', '2,000', () => list(120_000, '{}')],
  ["Task Master's JSON", '2,000', () => `{"master":{"tasks":${list(10_000_000, '{}')}}}`],
  ["spec-kit's list", '2,000', () => '- [ ] T1 Task\n'.repeat(2_000_000)],
  ["Kiro's list", '2,000', () => '- [ ] 1. Task\n'.repeat(2_000_000)],
  [
    'a heading whose notes every task repeats',
    '32 MB',
    () => `- [ ] 1. Top\n  ${'x'.repeat(1e6)}\n${'- [ ] 1.1 Task\n'.repeat(2000)}`,
  ],
])('refuses an oversized plan within a small heap: %s', async (_, limit, text) => {
  const { downbeat, env, file } = desk()
  env.NODE_OPTIONS = '--max-old-space-size=256'
  const { exitCode, stderr } = await downbeat('score', file('plan', text()))
  expect({ exitCode, stderr: stderr.slice(0, 300) }).toEqual({
    exitCode: 2,
    stderr: expect.stringMatching(new RegExp(`limit.*${limit}.*Split it`)),
  })
})
