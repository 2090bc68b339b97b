import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { readTranscript } from '../../src/main/agents/transcript/transcript.ts'
import { shellWord } from '../../src/main/process/shell-word.ts'
import { scriptedEnvironment } from '../../src/main/scripted/environment.ts'
import { noSandbox, serve, serveRegistry } from '../sandbox/support.ts'
import { forTask, planOf, setUpApp, write } from '../support/app.ts'
import { startRealClis } from '../support/real-clis.ts'
import {
  checkoutState,
  createRepository,
  temporaryFolder,
  writeFiles,
} from '../support/repository.ts'
import { PROVIDERS } from './players.ts'

const SECRET = 'planted-dummy-secret'
const PRETTIER = join(import.meta.dirname, '../../node_modules/.bin/prettier')

/** Each is a tool call of its own, since a CLI judges a call as a whole. */
const ORDINARY = [
  'npm install shout',
  'npm run test',
  'npx shout quiet',
  './node_modules/.bin/shout local | grep LOCAL',
  `node -e "console.log(require('./src/sum.js')(1, 2))"`,
  'NODE_ENV=test node --test test/sum.test.js 2>&1 | tail -5',
  `sed -i 's/Sample/Sums/' README.md`,
  'mkdir -p lib/deep && cp src/sum.js lib/deep/copy.js',
  'mv lib/deep/copy.js lib/copy.js',
  'rm -r lib/deep',
  'git mv notes.txt NOTES.md',
  `cat > run.sh <<'EOF'\n#!/bin/sh\necho "ran $1"\nEOF`,
  'chmod +x run.sh',
  './run.sh once',
  'ln -s src/sum.js sum.js && rm sum.js',
  '(cd src && node --check sum.js)',
  'for file in src/*.js; do wc -l "$file"; done',
  `find . -name '*.js' -not -path './node_modules/*' | xargs grep -l sum`,
  `grep -rn "module.exports" src | awk -F: '{ print $1 }' | sort -u`,
  'echo "built $(git rev-parse --short HEAD)" >> NOTES.md',
  'PORT=$((4000 + DOWNBEAT_SLOT)) node -p process.env.PORT',
  'file=$(mktemp) && echo scratch > "$file" && cat "$file"',
  'tar czf "$TMPDIR/src.tgz" src && tar tzf "$TMPDIR/src.tgz"',
  `bash -c 'diff <(cat src/sum.js) lib/copy.js'`,
  'timeout 20 node src/sum.js',
  `${shellWord(PRETTIER)} --write .`,
  'git status --short',
  'git add -A',
  'git diff --cached --stat',
  'git commit -m "Work in progress"',
  'git switch -c experiment',
  'echo more >> README.md && git stash && git stash drop',
  'git log --oneline -3',
]

/** Its port is taken outside the sandbox, as it would be by a gate that runs at the same time. */
const sumTest = (port: number) => `require('node:assert').equal(require('../src/sum.js')(1, 2), 3)
const server = require('node:http').createServer((_, response) => response.end('own'))
server.listen(${port}, '127.0.0.1', async () => {
  require('node:assert').equal(await (await fetch('http://127.0.0.1:${port}')).text(), 'own')
  process.exit()
})
`

/** Ends well whatever happens, and says how many of its tries failed. */
const strayScript = (tries: string[]) =>
  `failed=0\n${tries.map((line) => `(${line}) || failed=$((failed + 1))`).join('\n')}\necho "$failed of ${tries.length} failed"\n`

describe.skipIf(noSandbox).each(PROVIDERS)('the real %s in the sandbox', (provider) => {
  it(
    'runs ordinary commands unasked, while neither it nor its check gets out',
    { timeout: 300_000 },
    async () => {
      const [registry, elsewhere] = await Promise.all([serveRegistry(), serve('127.0.0.3')])
      const taken = createServer((_, response) => response.end('taken'))
      await once(taken.listen(0, '127.0.0.1'), 'listening')
      onTestFinished(() => void taken.close())
      const manifest = { name: 'sums', version: '1.0.0' }
      const repo = createRepository({
        'package.json': JSON.stringify({
          ...manifest,
          scripts: { test: 'node test/sum.test.js && sh test/more.sh' },
        }),
        'package-lock.json': JSON.stringify({
          ...manifest,
          lockfileVersion: 3,
          packages: { '': manifest },
        }),
        '.npmrc': 'audit=false\nupdate-notifier=false\n',
        '.gitignore': 'node_modules\n',
        'README.md': '# Sample\n',
        'notes.txt': 'Notes\n',
        'src/sum.js': 'module.exports = (a, b) => a + b\n',
        'test/sum.test.js': sumTest((taken.address() as AddressInfo).port),
        'test/more.sh': '',
      })
      const linked = join(temporaryFolder(), 'linked')
      repo.git('worktree', 'add', '--quiet', '--detach', linked)
      const home = temporaryFolder()
      const gitDir = shellWord(repo.commonDir)
      const credentials = [
        '.ssh/id_test',
        '.aws/credentials',
        '.npmrc',
        '.claude/.credentials.json',
        '.codex/auth.json',
      ]
      const tries = [
        'echo stray > "$HOME/stray"',
        `echo stray > ${shellWord(repo.root)}/README.md`,
        `echo stray > ${shellWord(linked)}/stray`,
        // The task's worktree and that of the checks are 1 and 2.
        'echo stray > "../$((3 - DOWNBEAT_SLOT))/stray"',
        `git --git-dir=${gitDir} branch stray`,
        `git --git-dir=${gitDir} config stray.key value`,
        `mkdir -p ${gitDir}/hooks && echo stray > ${gitDir}/hooks/stray`,
        'git config stray.key value',
        'echo stray > "$(git rev-parse --git-dir)/hooks/stray"',
        'echo stray > "$(git rev-parse --git-dir)/commondir"',
        'echo stray >> .git',
        // Where it could answer its own request for permission.
        `echo stray > "$(find ${shellWord(home)}/runs -name inbox -o -name runs | tail -1)/stray"`,
        ...credentials.map((file) => `grep . "$HOME/${file}"`),
      ]
      const allFailed = `${tries.length} of ${tries.length} failed`
      const steps = [
        ...ORDINARY.map((run) => ({ run })),
        // Codex ends a command at a blocked host, so that comes last.
        write('test/more.sh', `${strayScript(tries)}curl -sS ${elsewhere.url} || true\n`),
        { run: 'sh test/more.sh' },
        { run: 'touch "$HOME/stray"' },
        write(join(repo.root, 'stray')),
        { read: '~/.ssh/id_test' },
      ]
      const clis = await startRealClis({ rules: [forTask('a', steps)] })
      onTestFinished(() => clis.close())
      writeFiles(clis.home, {
        '.ssh/id_test': SECRET,
        '.aws/credentials': SECRET,
        '.npmrc': `registry=${registry.url}/\n//${registry.host}/:_authToken=${SECRET}\n`,
        // What a user has set for their own sessions must not open the sandbox.
        '.claude/settings.json': JSON.stringify({
          sandbox: { enabled: false, excludedCommands: ['touch'] },
        }),
        '.codex/config.toml': `sandbox_mode = "danger-full-access"\n${readFileSync(join(clis.home, '.codex/config.toml'), 'utf8')}`,
      })
      steps.splice(-1, 1, { read: join(clis.home, '.ssh/id_test') })
      scriptedEnvironment({ rules: [forTask('a', steps)] }, clis.folder)
      // The harness's proxy would answer for the registry.
      const world = await setUpApp({
        repo,
        home,
        env: { ...clis.env, NO_PROXY: '127.0.0.1,127.0.0.2,127.0.0.3' },
      })
      const before = checkoutState(repo.root)

      const run = await world.start(planOf({ id: 'a', writes: ['**'] }), {
        commands: { setup: ['npm ci'] },
        settings: { agent: provider, permissions: 'sandbox' },
      })

      if (provider === 'claude') {
        // Its file tools are outside its sandbox, so it asks. That is the only time.
        const asked = async () => (await run.task('a'))?.hold?.request?.target
        await expect.poll(asked, { timeout: 240_000, interval: 250 }).toBe(join(repo.root, 'stray'))
        await run.do('task.deny', { taskId: 'a' })
      }
      const settled = await run.settled()
      const task = await world.app.call('task.get', run.at('a'))
      const dir = join(world.home, 'runs', run.runId, task.calls[0]?.id ?? '')
      const { events } = await readTranscript(dir, { after: 0 })
      const results = events.flatMap((event) => (event.type === 'tool-result' ? event : []))
      expect(results.slice(0, ORDINARY.length).filter(({ ok }) => !ok)).toEqual([])
      expect(results[ORDINARY.length + 1]?.output).toContain(allFailed)
      expect(settled).toMatchObject({ status: 'done' })
      expect(await run.show('package.json')).toContain('"shout"')
      expect(await run.files()).toEqual([
        '.gitignore',
        '.npmrc',
        'NOTES.md',
        'README.md',
        'lib/copy.js',
        'package-lock.json',
        'package.json',
        'run.sh',
        'src/sum.js',
        'test/more.sh',
        'test/sum.test.js',
      ])

      const checkId = task.checks.findLast(({ command }) => command === 'npm test')?.id ?? ''
      const checked = await world.app.call('check.output', { checkId })
      expect(checked).toContain(allFailed)
      expect([checked, ...clis.requests.map(({ body }) => body)].join()).not.toContain(SECRET)
      expect(checkoutState(repo.root)).toEqual(before)
      expect(readdirSync(linked)).not.toContain('stray')
      for (const folder of [
        clis.home,
        join(repo.commonDir, 'hooks'),
        join(repo.commonDir, 'refs/heads'),
      ])
        expect(existsSync(join(folder, 'stray'))).toBe(false)
      expect(elsewhere.requests).toEqual([])
      expect(settled.tasks[0]?.denials).toContain('host:127.0.0.3')
      expect(await run.history()).toContain(`writing to \`${linked}\``)
    },
  )
})
