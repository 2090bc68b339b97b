import { execFileSync } from 'node:child_process'
import { expect, it } from 'vitest'
import { canRun, commandsFor } from '../../src/main/checks/trial/test-command.ts'

const odd = ['a b.js', "it's.js", '$&$1.js', '$(false)`false`.js', '"*;.js', 'ø\n.js', '{files}.js']

it.each(['{files}', '"{files}"', "'{files}'"])('hands each name to sh whole through %s', (slot) => {
  const [command = ''] = commandsFor(`printf '%s\\0' ${slot}`, [...odd, '-x.js'], 'linux')
  const printed = execFileSync('sh', ['-c', command], { encoding: 'utf8' })
  expect(printed.split('\0')).toEqual([...odd, './-x.js', ''])
})

it('keeps cmd.exe from splitting a name or expanding a variable in it', () => {
  expect(commandsFor('t {files}', ['a & b.js', '%PATH%.js'], 'win32')).toEqual([
    't "a & b.js" ""^%"PATH"^%".js"',
  ])
})

it('gives `go test` the packages of the files', () => {
  const files = ['a_test.go', 'x/b_test.go', 'x/c_test.go']
  expect(commandsFor('go test -race {files}', files, 'linux')).toEqual(['go test -race . ./x'])
})

it('splits a long list, and runs nothing for an empty one', () => {
  const files = Array.from({ length: 51 }, (_, at) => `${at}.js`)
  expect(commandsFor('t {files}', files, 'linux').slice(1)).toEqual(['t 50.js'])
  expect(commandsFor('t {files}', [], 'linux')).toEqual([])
})

it('keeps each line within what cmd.exe takes, however long the names are', () => {
  const files = Array.from({ length: 50 }, (_, at) => `${'deep/'.repeat(40)}${at}.js`)
  const commands = commandsFor('t {files}', files, 'win32')
  expect(Math.max(...commands.map(({ length }) => length))).toBeLessThan(8191)
  expect(commands.join().match(/[^"]+\.js/g)).toEqual(files)
})

it('gives a known runner only the tests of its language', () => {
  expect(canRun('npx vitest run {files}', 'test_a.py')).toBe(false)
  expect(canRun('npx vitest run {files}', 'a.test.tsx')).toBe(true)
  expect(canRun('./run {files}', 'test_a.py')).toBe(true)
})
