import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { forTask, planOf, setUpApp, write } from '../support/app.ts'
import { startRealClis } from '../support/real-clis.ts'
import { createRepository, temporaryFolder, writeFiles } from '../support/repository.ts'
import { realPlayer } from './players.ts'
import { allowedCommands } from '../../src/main/tasks/agent/allowed.ts'
import { NO_COMMANDS } from '../../src/shared/views/repository.ts'

it.skipIf(process.platform === 'win32')(
  "the real claude runs any check and the repository's own commands at the edit level",
  async () => {
    const log = join(temporaryFolder(), 'log')
    const checks = [
      '(cd packages/api && pnpm test)',
      'PORT=$((4000 + DOWNBEAT_SLOT)) pnpm test *.txt',
      `for x in "a, (b" 'é\\'; do pnpm check "$x"; done`,
      `pnpm serve & wait\npnpm report >> ${log}.out`,
    ]
    const variants = ['PORT=$((4000 + DOWNBEAT_SLOT)) pnpm test *.txt 2>&1 | tail -20']
    const own = [
      'pnpm run test',
      'pnpm lint --fix',
      'pnpm --filter api build',
      'pnpm exec vitest run',
      'npx vitest run',
      'npm run test',
      'node_modules/.bin/vitest',
      'sh scripts/generate.sh',
      'pnpm mine',
    ]
    const moves = [
      'mkdir -p lib && mv a.txt lib/a.txt',
      'git mv b.txt lib/b.txt',
      'chmod +x scripts/generate.sh',
    ]
    const denied = [
      'pnpm add left-pad',
      'pnpm run deploy',
      'npx cowsay',
      'mv lib/a.txt ../a.txt',
      '(cd packages/api && pnpm test); pnpm add left-pad',
      'pnpm forbidden',
    ]
    const steps = [...checks, ...variants, ...own, ...moves, ...denied].map((run) => ({ run }))
    const { repo, home, env, call, requests } = await realPlayer(
      'claude',
      { rules: [{ turns: [{ steps: [...steps, write('.npmrc')] }] }] },
      {
        'package.json': JSON.stringify({ scripts: { test: 'x', lint: 'x', deploy: 'x' } }),
        'packages/api/package.json': JSON.stringify({ scripts: { build: 'x' } }),
        'pnpm-lock.yaml': '',
        'scripts/generate.sh': 'pnpm generated\n',
        'a.txt': 'a',
        'b.txt': 'b',
      },
    )
    // It is Claude's verdict that is tested, so the programs only note how they were called.
    const programs = ['pnpm', 'npm', 'npx'].map((name) => join(home, 'bin', name))
    for (const path of [...programs, join(repo.root, 'node_modules/.bin/vitest')]) {
      writeFiles('/', { [path]: `#!/bin/sh\nprintf '%s\\n' "$PORT\${0##*/} $*" >> '${log}'\n` })
      chmodSync(path, 0o755)
    }
    const permissions = { allow: ['Bash(pnpm mine)'], deny: ['Bash(pnpm forbidden)'] }
    writeFiles(home, { '.claude/settings.json': JSON.stringify({ permissions }) })
    const commands = { ...NO_COMMANDS, checks, allow: ['pnpm forbidden'] }

    const { verdict, denials } = await call({
      allow: allowedCommands({ commands, settings: { permissions: 'edit' } } as never, repo.root),
      env: { ...env, DOWNBEAT_SLOT: '3', PATH: join(home, 'bin') + delimiter + env.PATH },
    })

    expect(verdict).toEqual({ kind: 'done' })
    expect(denials.map(({ command }) => command)).toEqual([...denied, join(repo.root, '.npmrc')])
    expect(readFileSync(log, 'utf8').trimEnd().split('\n')).toEqual([
      'pnpm test',
      '4003pnpm test a.txt b.txt',
      'pnpm check a, (b',
      'pnpm check é\\',
      'pnpm serve',
      'pnpm report',
      '4003pnpm test a.txt b.txt',
      ...own.slice(0, 6),
      'vitest ',
      'pnpm generated',
      'pnpm mine',
    ])
    expect(['a', 'b'].map((name) => existsSync(join(repo.root, `lib/${name}.txt`)))).toEqual([
      true,
      true,
    ])
    expect(requests[0]!.body, 'the timeout of a command').toContain('default 1620000')
  },
)

it('a task that the real claude may not write in full is told so, and then held', async () => {
  const steps = [write('a.txt'), write('.npmrc', 'save-exact=true\n')]
  const clis = await startRealClis({ rules: [forTask('a', steps, [write('mended.txt')])] })
  onTestFinished(() => clis.close())
  const world = await setUpApp({
    env: clis.env,
    repo: createRepository({
      '.claude/settings.json': '{ "permissions": { "deny": ["Edit(/.npmrc)"] } }',
    }),
  })
  const run = await world.start(planOf({ id: 'a', writes: ['a.txt', '.npmrc', 'mended.txt'] }), {
    checks: ['test ! -e a.txt || test -e mended.txt'],
    settings: { permissions: 'edit' },
  })

  const held = await run.settled()
  expect(held.head).toBe(held.base.commit)
  expect(held.tasks).toMatchObject([
    {
      hold: { kind: 'unfinished', text: 'After a refusal, its agent has not written `.npmrc`.' },
      refusals: ['Writing `.npmrc`'],
    },
  ])

  await world.app.call('task.accept', run.at('a'))
  await run.until(() => clis.calls().length === 2)
  const [first, repair] = clis.calls().map(({ prompt }) => prompt)
  expect(first).toContain('## What you may run')
  expect(repair).toMatch(/You were refused these.*\n- Writing `\.npmrc`/)

  // The repair has changed the tree, so the consent is asked for again.
  await run.until(({ tasks }) => tasks[0]?.hold && tasks[0].files.includes('mended.txt'))
  await world.app.call('task.accept', run.at('a'))
  expect((await run.settled()).status).toBe('done')
  expect(JSON.stringify(await run.do('report.get'))).toContain('"kind":"refused"')
})
