import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { sandboxProblem } from '../../src/main/process/sandbox/availability.ts'
import type { RunView } from '../../src/shared/views/run.ts'
import { filtered } from '../git/support.ts'
import { forTask, gate, planOf, setUpApp, write } from '../support/app.ts'
import {
  addRemote,
  addSubmodule,
  createRepository,
  type Files,
  gitIn,
  temporaryFolder,
  writeFiles,
} from '../support/repository.ts'
import { hasTemporal, startDownbeat, startTemporal, startWorker } from '../support/temporal.ts'
import { frontDoor } from './front-door.ts'

if (!hasTemporal) console.warn('SKIPPED: the tests of workers need `temporal` on the PATH.')
const noSandbox = await sandboxProblem(process.env)
if (noSandbox) console.warn(`SKIPPED: the test of a worker's sandbox. ${noSandbox}`)

function project(files?: Files) {
  const repo = createRepository(files)
  const url = addRemote(repo)
  return { repo, url, refs: () => gitIn(url, 'for-each-ref', '--format=%(refname)').split('\n') }
}

function diary() {
  const file = join(temporaryFolder(), 'diary')
  writeFileSync(file, '')
  return {
    shell: `echo "$DOWNBEAT_WORKER" >> '${file}'`,
    read: () => readFileSync(file, 'utf8').split('\n').slice(0, -1),
  }
}

const hindrance = ({ notices }: RunView) => notices.find(({ id }) => id === 'workers')
const verdicts = ({ baseline }: RunView) =>
  baseline.checks.map(({ worker, result }) => `${worker ?? 'here'} ${result}`)

describe.skipIf(!hasTemporal || process.platform === 'win32')('checks on workers', () => {
  let temporal: Awaited<ReturnType<typeof startTemporal>>
  beforeAll(async () => {
    temporal = await startTemporal()
  })
  afterAll(async () => {
    await temporal.kill()
  })

  async function worker(name: string, url: string, options = {}) {
    const started = await startWorker(name, { address: temporal.address, repos: [url], ...options })
    onTestFinished(async () => {
      await started.end()
    })
    return started
  }

  it('carries a run over TLS and a key, and sends only the files that are named', async () => {
    const key = 'the-key-of-this-test'
    const door = await frontDoor(temporal.address, key)
    const { repo, url, refs } = project({ '.gitignore': '*.env\nready\n', 'style.txt': 'plain\n' })
    repo.write({ 'home.env': 'stays at home\n', 'test.env': 'the travelling secret\n' })
    repo.hook('pre-push', 'exit 1')
    const refusesOneRemoval = "#!/bin/sh\ngrep -q ' 0* refs/' && mkdir refused && exit 1\nexit 0\n"
    writeFileSync(join(url, 'hooks/pre-receive'), refusesOneRemoval, { mode: 0o755 })
    const profile = join(temporaryFolder(), 'temporal.toml')
    const setKey = (apiKey: string) =>
      writeFileSync(
        profile,
        `[profile.shop]\napi_key = "${apiKey}"\n[profile.shop.tls]\nserver_name = "temporal.test"\n` +
          `server_ca_cert_path = "${door.ca}"\nclient_cert_path = "${door.client.cert}"\nclient_key_path = "${door.client.key}"\n`,
      )
    const world = await setUpApp({
      repo,
      variables: { TEMPORAL_CONFIG_FILE: profile, TEMPORAL_PROFILE: 'shop' },
      rules: [forTask('a', [write('a.txt', 'wrong\n')], [write('a.txt', 'right\n')])],
    })
    const held = gate()
    const check = [
      'test -f ready && test -f test.env && test ! -e home.env && test -z "$TEMPORAL_API_KEY" || exit 1',
      'test -f a.txt || exit 0',
      'echo "$DOWNBEAT_WORKER reads $(cat a.txt)"',
      'grep -q right a.txt || exit 1',
      held.shell,
      'echo formatted > a.txt; echo right >> a.txt',
    ].join('; ')
    const start = () =>
      world.start(planOf('a'), {
        checks: [check],
        commands: { setup: ['touch ready'], copy: ['*.env'] },
        settings: { temporal: door.address, remote: 'origin', travel: ['test.env'] },
      })

    setKey('another')
    await expect(start()).rejects.toThrow(/Temporal cannot be used at .*wrong key/)
    setKey(key)
    const run = await start()
    const waiting = await run.until(hindrance)
    expect(hindrance(waiting)?.title).toBe(`No worker serves ${url}.`)
    expect(waiting.preflight.map(({ text }) => text).join('\n')).toMatch(
      /Nothing confines.*\nSent to the workers.*: test\.env\.\nWorkers will not have home\.env/,
    )
    expect(refs()).toEqual(['refs/heads/main'])

    const first = await worker('first', url, {
      address: door.address,
      variables: {
        TEMPORAL_API_KEY: key,
        TEMPORAL_TLS_SERVER_NAME: 'temporal.test',
        TEMPORAL_TLS_SERVER_CA_CERT_PATH: door.ca,
        TEMPORAL_TLS_CLIENT_CERT_PATH: door.client.cert,
        TEMPORAL_TLS_CLIENT_KEY_PATH: door.client.key,
      },
    })
    await held.reached()
    const { checking } = await run.until(({ checking }) => checking.length > 0)
    expect(checking).toMatchObject([{ worker: 'first', command: check }])
    await expect
      .poll(() => world.app.call('check.output', { checkId: checking[0]!.id }))
      .toBe('first reads right\n')
    expect(refs().filter((ref) => ref.startsWith('refs/downbeat/'))).toHaveLength(2)
    const status = startDownbeat(['status', run.runId], { ...world.env, DOWNBEAT_HOME: world.home })
    await status.closed
    expect(status.text()).toMatch(/Checks at work\n.*running +on first/)

    held.open()
    expect((await run.settled()).status).toBe('done')
    expect(world.calls('a')[1]?.prompt).toContain('first reads wrong')
    expect(await run.history()).toContain('could not be removed')
    expect(await run.show('a.txt')).toBe('formatted\nright')
    expect(refs()).toEqual(['refs/heads/main'])

    const stored = readdirSync(world.home)
      .filter((name) => name.startsWith('downbeat.db'))
      .map((name) => readFileSync(join(world.home, name), 'latin1'))
      .join('')
    expect(stored).toContain(door.address)
    expect(stored).not.toContain(key)
    expect(stored).not.toContain(btoa('the travelling secret\n'))
    expect(await first.end()).toBe(0)
    expect(readdirSync(join(first.home, '.downbeat/workers'))).toEqual([])
  })

  it('picks a check up after a kill of Downbeat and of the server, and serves no other repository', async () => {
    const { repo, url, refs } = project()
    const world = await setUpApp({ repo })
    await world.app.close()
    const steady = await worker('steady', url)
    const [held, runs] = [gate(), diary()]
    const check = `test -f a.txt && exit 0; ${runs.shell}; ${held.shell}`
    const plan = join(temporaryFolder(), 'plan.json')
    writeFileSync(plan, JSON.stringify(planOf('a')))
    const env = { ...world.env, DOWNBEAT_HOME: world.home }
    const flags = ['--yes', '--verify', 'off', '--permissions', 'edit', '--plan', plan]
    const command = (root: string) => {
      const where = ['--repo', root, '--temporal', temporal.address, '--remote', 'origin']
      const cli = startDownbeat(['run', 'Do the work', ...flags, '--check', check, ...where], env)
      onTestFinished(async () => {
        await cli.end('SIGKILL')
      })
      return cli
    }

    const killed = command(repo.root)
    await held.reached()
    await killed.end('SIGKILL')
    await temporal.kill()
    world.app = await world.open()
    const run = world.handleOn((await world.app.call('overview', {})).runs[0]!.id)
    expect(hindrance(await run.until(hindrance))?.title).toMatch(/^Temporal cannot be used/)
    await temporal.revive()
    held.open()
    const done = await run.settled()
    expect(done.status).toBe('done')
    expect(verdicts(done)).toEqual(['steady passed'])
    expect(runs.read()).toEqual(['steady'])
    expect(refs()).toEqual(['refs/heads/main'])

    // The tree has passed on a worker, which says nothing of this machine.
    const atHome = await world.start(planOf('b'), {
      checks: [check],
      settings: { requireReview: true },
    })
    expect(verdicts(await atHome.until(({ baseline }) => baseline.state === 'passed'))).toEqual([
      'here passed',
    ])

    const other = project()
    const said = steady.text()
    const unserved = command(other.repo.root)
    await unserved.says(/No worker serves[^]*downbeat resume \w+ --no-temporal/)
    const runId = /resume (\w+) --no-temporal/.exec(unserved.text())![1]!
    expect(await startDownbeat(['resume', runId, '--no-temporal', '--no-wait'], env).closed).toBe(0)
    expect(await unserved.closed).toBe(0)
    expect(verdicts(await world.handleOn(runId).get())).toEqual(['here passed'])
    expect(steady.text().slice(said.length)).not.toContain('checking')
    expect(other.refs()).toEqual(['refs/heads/main'])
  })

  it('takes one verdict when one worker dies and another answers too late', async () => {
    const { repo, url, refs } = project()
    const world = await setUpApp({ repo, variables: { DOWNBEAT_WORKER_SILENCE: '3' } })
    const [never, late] = [gate(), gate()]
    const [pid, answered] = [join(temporaryFolder(), 'pid'), join(temporaryFolder(), 'answered')]
    const check = `case $DOWNBEAT_WORKER in dies) echo $$ > '${pid}'; ${never.shell};; late) ${late.shell}; touch '${answered}';; *) exit 1;; esac`
    const dies = await worker('dies', url)
    const run = await world.start(planOf('a'), {
      checks: [check],
      settings: { temporal: temporal.address, requireReview: true },
    })
    const isOn = (name: string) => run.until(({ checking }) => checking[0]?.worker === name)
    await never.reached()
    await isOn('dies')
    await dies.end('SIGKILL')

    const slow = await worker('late', url, { home: dies.home })
    expect(() => process.kill(Number(readFileSync(pid, 'utf8')), 0)).toThrow('ESRCH')
    await late.reached()
    await isOn('late')
    slow.signal('SIGSTOP')
    late.open()
    await worker('last', url)
    await run.until(({ baseline }) => baseline.state === 'failed')

    expect(existsSync(answered)).toBe(true)
    slow.signal('SIGCONT')
    await slow.says(/: (passed|stopped)/)
    await slow.end()
    const end = await run.get()
    expect(end.baseline.state).toBe('failed')
    expect(verdicts(end)).toEqual(['dies stopped', 'late stopped', 'last failed', 'last failed'])
    expect(await run.history()).toMatch(/Lost the worker dies[^]*Lost the worker late/)
    expect(refs()).toEqual(['refs/heads/main'])

    const failure = end.notices.find(({ id }) => id === 'baseline')
    expect(failure?.detail).toContain('the worker last')
    expect(failure?.actions.map(({ kind }) => kind)).toContain('check-here')
    await run.do('run.configure', { settings: { temporal: null } })
    await run.until((view) => verdicts(view).includes('here failed'))
  })

  it('gives a worker the submodules, large files and pushed tags that the checkout has', async (context) => {
    const repo = filtered('lfs', context)
    addSubmodule(repo)
    const url = addRemote(repo)
    repo.git('lfs', 'push', '--all', 'origin')
    repo.git('tag', '--annotate', '--message', 'One', 'v1')
    repo.git('push', '--quiet', '--no-verify', 'origin', 'v1')
    const empty = createServer((_, response) => response.writeHead(404).end())
    await once(empty.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => void empty.close())
    const world = await setUpApp({ repo })
    const config = join(temporaryFolder(), 'gitconfig')
    await worker('bare', url, { variables: { GIT_CONFIG_GLOBAL: config } })
    const check =
      'git describe && test -f vendor/lib/lib.txt && grep -q " text" vault/old || exit 1; test ! -f a.txt || echo new text > vault/old'
    const run = await world.start(planOf('a'), {
      checks: [check],
      settings: { temporal: temporal.address },
    })
    async function refusal(words: string) {
      const said = (view: RunView) => hindrance(view)?.detail ?? ''
      return said(
        await run.until((view) => said(view).includes(words) || view.baseline.state === 'failed'),
      )
    }
    expect(await refusal('submodules')).toContain("transport 'file' not allowed")

    const allowed = '[protocol "file"]\nallow = always\n'
    const store = `127.0.0.1:${(empty.address() as AddressInfo).port}`
    writeFileSync(config, `${allowed}[lfs]\nurl = http://worker:password@${store}\n`)
    expect(await refusal('vault/old')).toContain(`not found: http://${store}`)

    writeFileSync(config, allowed)
    const done = await run.settled()
    expect([done.status, ...verdicts(done)]).toEqual(['done', 'bare passed'])
    expect(repo.git('cat-file', '--filters', `${done.branch}:vault/old`)).toBe('new text')
  })

  it('follows what was decided about a waiting check while Downbeat was closed', async () => {
    const { repo, url } = project()
    const other = project()
    repo.git('remote', 'add', 'ci', other.url)
    let ahead = 0
    const world = await setUpApp({ repo, now: () => Date.now() + ahead })
    const run = await world.start(planOf('a'), {
      checks: ['true'],
      settings: { requireReview: true },
    })
    await run.settled()
    await run.do('run.configure', { settings: { temporal: temporal.address } })
    await run.answer({ action: 'approve' })
    const waiting = await run.until((view) => hindrance(view)?.title === `No worker serves ${url}.`)
    expect(waiting.digest?.need).toBeNull()

    const told = join(temporaryFolder(), 'told')
    writeFileSync(told, '')
    await world.app.call('settings.update', { patch: { notifyCommand: `cat >> '${told}'` } })
    ahead = 5 * 60_000
    await expect.poll(() => readFileSync(told, 'utf8')).toMatch(/"needs-you".*No worker serves/)
    expect((await run.get()).digest?.need).toContain('No worker serves')

    const whileClosed = async (...args: string[]) => {
      await world.app.close({ agents: 'leave' })
      const env = { ...world.env, DOWNBEAT_HOME: world.home }
      expect(await startDownbeat([...args, '--no-wait'], env).closed).toBe(0)
      world.app = await world.open()
    }

    await whileClosed('resume', run.runId, '--remote', 'ci')
    await run.until((view) => hindrance(view)?.title === `No worker serves ${other.url}.`)
    await whileClosed('skip', run.runId, 'a')
    await run.until((view) => !hindrance(view))
    expect((await run.settled()).status).toBe('partial')
  })

  it('ends a worker that cannot start, and says why', async () => {
    const env = { PATH: process.env.PATH, HOME: temporaryFolder() }
    const missing = join(env.HOME, 'missing.git')
    const start = (variables: object) =>
      startDownbeat(['worker', '--temporal', temporal.address, '--repo', missing], {
        ...env,
        ...variables,
      })
    const failures = [start({}), start({ TEMPORAL_TLS: 'true' })]
    expect(await Promise.all(failures.map(({ closed }) => closed))).toEqual([2, 2])
    expect(failures[0]?.text()).toMatch(/Git cannot read\s+\S+missing/)
    expect(failures[1]?.text()).toContain(`Temporal cannot be used at ${temporal.address}`)
  })

  it.skipIf(noSandbox)(
    'confines a check on a worker, and ends it at a pause or a new level',
    async () => {
      const { repo, url, refs } = project()
      const world = await setUpApp({ repo })
      const home = temporaryFolder()
      writeFiles(home, { '.config/temporalio/temporal.toml': '# the profile\n' })
      const confined = await worker('confined', url, { home })
      const check = `touch ~/escaped; cat ~/.config/temporalio/temporal.toml; echo tried; sleep 600`
      const run = await world.start(planOf('a'), {
        checks: [check],
        settings: { temporal: temporal.address, permissions: 'sandbox', requireReview: true },
      })
      const { checking } = await run.until(({ checking }) => checking.length > 0)
      const output = () => world.app.call('check.output', { checkId: checking[0]!.id })
      await expect.poll(output).toContain('tried')
      expect(await output()).not.toContain('the profile')
      expect(existsSync(join(home, 'escaped'))).toBe(false)

      await run.do('run.pause')
      expect(verdicts(await run.settled())).toEqual(['confined stopped'])
      await confined.says(/: stopped/)
      expect(refs()).toEqual(['refs/heads/main'])

      await run.do('run.resume')
      await run.until(({ checking }) => checking.length > 0)
      await run.do('run.configure', { settings: { permissions: 'edit' } })
      await expect.poll(() => existsSync(join(home, 'escaped'))).toBe(true)
      await run.do('run.cancel')
      await run.settled()
    },
  )
})
