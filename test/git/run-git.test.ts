import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { execa } from 'execa'
import { expect, it } from 'vitest'
import { git } from '../../src/main/git/run-git.ts'
import { readText } from '../../src/main/prompts/read-text.ts'
import { createRepository, isolatedGit, temporaryFolder } from '../support/repository.ts'
import { useRecentGit } from './recent-git.ts'

it.skipIf(process.platform === 'win32')(
  "finds a filter on the login shell's PATH, in an app that was started from a dock",
  async () => {
    const repo = createRepository({ '.gitattributes': '*.txt filter=shout\n', 'a.txt': 'quiet' })
    repo.git('config', 'filter.shout.clean', 'shout')
    repo.git('config', 'filter.shout.required', 'true')
    const tools = temporaryFolder()
    const script = (name: string, line: string) =>
      writeFileSync(join(tools, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 })
    script('shout', 'tr a-z A-Z')
    script('login', `PATH='${tools}':$PATH; eval "$2"`)
    const source = (path: string) =>
      pathToFileURL(join(import.meta.dirname, '../../src/main', path))
    const app = `
      import { git } from '${source('git/run-git.ts').href}'
      import { adoptLoginPath } from '${source('process/login-path.ts').href}'
      adoptLoginPath()
      await git('.', ['add', '--renormalize', 'a.txt'])`

    await execa(process.execPath, ['--input-type=module', '-e', app], {
      cwd: repo.root,
      extendEnv: false,
      env: {
        ...isolatedGit,
        PATH: process.env.PATH,
        SHELL: join(tools, 'login'),
        ELECTRON_RUN_AS_NODE: '1',
      },
    })

    expect(repo.git('show', ':a.txt')).toBe('QUIET')
  },
)

it('runs no hook that the settings name', async (context) => {
  await useRecentGit(context)
  const repo = createRepository()
  const ran = join(temporaryFolder(), 'ran')
  repo.git('config', 'hook.mine.command', `touch '${ran}'; true`)
  for (const event of ['reference-transaction', 'post-index-change', 'post-checkout'])
    repo.git('config', '--add', 'hook.mine.event', event)

  await git(repo.root, ['checkout', '-b', 'own'])
  await git(repo.root, ['read-tree', '--reset', '-u', 'HEAD'])
  expect(existsSync(ran)).toBe(false)

  repo.git('branch', 'users')
  expect(existsSync(ran)).toBe(true)
})

it("waits for a reftable's lock", async (context) => {
  await useRecentGit(context)
  const repo = createRepository()
  repo.git('refs', 'migrate', '--ref-format=reftable')
  const lock = join(repo.root, '.git/reftable/tables.list.lock')
  const trace = join(temporaryFolder(), 'trace')
  writeFileSync(lock, '')

  const made = git(repo.root, ['branch', 'late'], { env: { GIT_TRACE2: trace } })
  await expect.poll(() => readText(trace)).toContain('cannot lock references')
  rmSync(lock)
  await made

  expect(repo.git('rev-parse', 'late')).toBe(repo.git('rev-parse', 'HEAD'))
})
