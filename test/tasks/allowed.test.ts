import { expect, it } from 'vitest'
import { ownCommands } from '../../src/main/project/own-commands.ts'
import { forTask, planner, planOf, setUpApp, write } from '../support/app.ts'
import { temporaryFolder, writeFiles } from '../support/repository.ts'

it("lists a repository's own commands, and none that ships it or is the package manager's", () => {
  const root = temporaryFolder()
  const scripts = { test: '', install: '', 'release:beta': '', 'a b)': '' }
  writeFiles(root, {
    'package.json': `\uFEFF${JSON.stringify({ scripts })}`,
    Makefile: 'CC := gcc\r\n.PHONY: all\r\nall: a.o\r\ndeploy:\r\n',
    'node_modules/.bin/tsc': '',
    'node_modules/.bin/tsc.cmd': '',
    'node_modules/other/package.json': '{ "scripts": { "theirs": "" } }',
  })
  expect(ownCommands(root)).toEqual([
    'node_modules/.bin/*',
    './node_modules/.bin/*',
    'make all',
    'npm test',
    'npm run test',
    'npx tsc',
  ])
})

it("lists a virtual environment's programs where Windows keeps them", () => {
  const root = temporaryFolder()
  writeFiles(root, { '.venv/Scripts/python.exe': '' })
  expect(ownCommands(root)).toEqual(['.venv/Scripts/*', './.venv/Scripts/*'])
})

it('tells the planner what may be run, and holds a task whose command could not write its file', async () => {
  const world = await setUpApp({
    rules: [
      planner('Plan the work', planOf({ id: 'a', writes: ['a.txt', '.npmrc'] })),
      forTask('a', [write('a.txt'), { denied: 'echo x >./.npmrc' }]),
    ],
  })
  const run = await world.start(undefined, {
    commands: { allow: ['cargo add'] },
    settings: { requireReview: false, permissions: 'edit' },
  })

  expect((await run.settled()).tasks).toMatchObject([
    { hold: { kind: 'unfinished', text: expect.stringContaining('`.npmrc`') } },
  ])
  expect(world.calls()[0]?.prompt).toMatch(/## What task agents may run\n\n.*`cargo add`/)
})
