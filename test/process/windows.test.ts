// These decisions are made on Windows only. No test here runs PowerShell.
import { expect, it } from 'vitest'
import { identifyLiving, isSameStart } from '../../src/main/process/identity.ts'
import { orphansOf } from '../../src/main/process/windows-orphans.ts'

it('finds the descendants of a process that has ended, and none of another with its pid', () => {
  const listing = [
    ['20 10 150', 'its child'],
    ['30 20 900', 'a grandchild, started after its end'],
    ['40 30 901', 'a great-grandchild'],
    ['50 10 99', 'the child of an earlier holder of its pid'],
    ['10 1 300', 'a later holder'],
    ['60 10 301', "the later holder's child"],
    ['70 20 120', "the child of an earlier holder of its child's pid"],
  ].map(([line]) => `${line}\r\n`)
  expect(orphansOf({ pid: 10, from: 100, until: 200 }, listing.join(''))).toEqual([20, 30, 40])
})

it('names a living process without asking Windows, and tells it from a later one', () => {
  const fileTime = (ms: number) => String(BigInt(ms - Date.UTC(1601, 0)) * 10_000n)
  const started = fileTime(Date.now())
  const { start } = identifyLiving(2 ** 30, 'win32')!

  expect(isSameStart(start, started, 'win32')).toBe(true)
  expect(isSameStart(start, fileTime(Date.now() + 1000), 'win32')).toBe(false)
  // 0.1.0 recorded the start itself.
  expect(isSameStart(started, started, 'win32')).toBe(true)
})
