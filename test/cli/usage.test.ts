import { existsSync, readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { desk, task } from './desk.ts'

it('prints help with examples, and the version', async () => {
  const { downbeat } = desk()
  expect(await downbeat('--help')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Examples:'),
  })
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'))
  expect(await downbeat('--version')).toMatchObject({ exitCode: 0, stdout: version })
})

it('scores a plan as JSON, and needs no data folder for it', async () => {
  const { json, file, home } = desk()
  const middle = ['a', 'b', 'c', 'd']
  const tasks = [
    task('first'),
    ...middle.map((id) => task(id, { dependsOn: ['first'] })),
    task('last', { dependsOn: middle }),
  ]
  expect(await json('score', file('plan.json', { tasks }))).toMatchObject({
    exitCode: 0,
    value: {
      parallelizationScore: 67,
      waves: [['first'], middle, ['last']],
      findings: expect.any(Array),
    },
  })
  expect(existsSync(home)).toBe(false)
})

it("passes none of a plan's escape codes to the terminal", async () => {
  const { downbeat, file } = desk()
  const title = 'Clear\x1b[2J\x1b]0;title\x07 \x9b31m한글\u202e\rover'
  const { stdout } = await downbeat(
    'score',
    file('plan.json', { title, tasks: [task('a', { title })] }),
  )
  expect(stdout).toContain('Clear 한글 over')
  expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u)
})

it('reads a Task Master tag, with or without its finished tasks', async () => {
  const { json, file } = desk()
  const tasks = [
    { id: 1, title: 'Old', status: 'done' },
    { id: 2, title: 'New', status: 'pending', dependencies: [1] },
  ]
  const plan = file('tasks.json', { master: { tasks: [] }, next: { tasks } })
  expect((await json('score', plan, '--tag', 'next')).value.waves).toHaveLength(1)
  expect((await json('score', plan, '--tag', 'next', '--include-done')).value.waves).toHaveLength(2)
})

type Desk = ReturnType<typeof desk>
it.each<[string, (desk: Desk) => string[]]>([
  ['Did you mean status?', () => ['stauts']],
  ['from 1 to 64', ({ spec }) => ['run', spec, '--agents', '0']],
  ['Give claude or codex', ({ spec }) => ['run', spec, '--agent', 'gpt']],
  ['Name one with --plan', ({ spec }) => ['run', spec, '--tag', 'x']],
  ['again. The option is --include-done', ({ file }) => ['score', file('t.md', '- [x] T1 Done')]],
  ['PLAN --convert', ({ file }) => ['score', file('plan.md', 'Add a, and then b.')]],
  ['There is no file at my new spec.md', () => ['run', 'my new spec.md']],
  ['pipe them in', () => ['run', '--quick', 'Update the notes.md']],
  ['The spec is empty', ({ file }) => ['run', file('empty.md', '\uFEFF \r\n')]],
  [
    'a → b → a',
    ({ carryOut }) => carryOut(task('a', { dependsOn: ['b'] }), task('b', { dependsOn: ['a'] })),
  ],
])('says "%s", exits 2 and leaves not even a data folder', async (message, args) => {
  const user = desk()
  expect(await user.json(...args(user))).toEqual({
    exitCode: 2,
    stderr: expect.stringContaining(message),
    value: { error: expect.stringContaining(message) },
  })
  expect(existsSync(user.home)).toBe(false)
})

it('refuses a piped spec past the limit', async () => {
  const { exitCode, stderr } = await desk().start(['run', '-'], { input: 'x'.repeat(3_000_000) })
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('limit of 1 MB')])
})

it('reads a piped spec in UTF-16 as it reads a file, and warns that nothing will be tested', async () => {
  const { start, file } = desk()
  const plan = file('plan.json', { tasks: [task('a')] })
  const input = Buffer.from('\uFEFF# Café\r\n', 'utf16le')
  const { stdout, stderr } = await start(['run', '-', '--plan', plan, '--json'], { input })
  expect(JSON.parse(stdout).title).toBe('Café')
  expect(stderr).toContain('No checks')
})

it("sends a mistyped option to its own command's help", async () => {
  const { downbeat } = desk()
  expect((await downbeat('run', 'spec.md', '--agnet')).stderr).toContain('"downbeat help run"')
  expect((await downbeat('rnu')).stderr).toContain('"downbeat --help"')
})
