import { chmodSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { DEFAULT_SETTINGS } from '../../src/shared/settings.ts'
import { desk, task } from '../cli/desk.ts'
import { forTask, gate, planOf, setUpApp, write } from '../support/app.ts'
import { createRepository, temporaryFolder, writeFiles } from '../support/repository.ts'
import { noSandbox, serve } from './support.ts'

const auto = { permissions: DEFAULT_SETTINGS.run.permissions }
const sandbox = { permissions: 'sandbox' } as const
const said = ({ preflight }: { preflight: { text: string }[] }) =>
  preflight.map(({ text }) => text).join('\n')

describe.skipIf(noSandbox)('the level of a run', () => {
  it('is the sandbox where the checks pass inside, with no placeholder in a check or a commit', async () => {
    const leftByAKill = { run: ': > .bashrc; chmod 444 .bashrc' }
    const world = await setUpApp({
      rules: [forTask('a', [write('a.txt'), write('empty', ''), leftByAKill])],
    })
    const checks = ['test -z "$(git status --porcelain --ignored)" && ! touch "$HOME/stray"']

    const run = await world.start(planOf('a'), { checks, settings: { ...auto, agent: 'codex' } })

    const settled = await run.settled()
    expect(settled).toMatchObject({ status: 'done', settings: sandbox })
    expect(said(settled)).toContain('Agents, set-up and checks run in the sandbox.')
    expect(await run.files()).toEqual(['README.md', 'a.txt', 'empty'])
  })

  it('is edit where they fail only inside; by name it waits until what was blocked is allowed', async () => {
    const api = await serve('127.0.0.3')
    const world = await setUpApp()
    const folder = join(world.env.HOME ?? '', 'out')
    const outside = gate()
    const checks = [
      `mkdir -p "$HOME/out"; echo > "$HOME/out/log"; curl -sf ${api.url} && test -e "$HOME/out/log" && { ${outside.shell}; }`,
    ]
    writeFiles(folder, { kept: '' })

    const falling = await world.start(planOf('a'), { checks, settings: auto })
    // The pass outside outlives a restart, and is no answer to the try inside.
    await outside.reached()
    writeFiles(folder, { log: null })
    await world.restart()
    outside.open()
    const fallen = await falling.settled()
    expect(fallen).toMatchObject({ status: 'done', settings: { permissions: 'edit' } })
    expect(said(fallen)).toContain(
      `"sandbox": ${JSON.stringify({ write: [folder], hosts: ['127.0.0.3'] })}`,
    )

    // The same tree has just passed the same checks, but outside.
    api.requests.length = 0
    writeFiles(folder, { log: null })
    const run = await world.start(planOf('a'), { checks, settings: sandbox })
    const { notices } = await run.until(({ baseline }) => baseline.state === 'failed')
    expect(notices[0]?.detail).toContain(`writing to \`${folder}\` and the host \`127.0.0.3\``)
    expect(notices[0]?.actions.at(-1)?.kind).toBe('allow')
    expect([api.requests, existsSync(join(folder, 'log'))]).toEqual([[], false])

    await run.do('run.allowBlocked')
    expect(await run.settled()).toMatchObject({ status: 'done', settings: sandbox })
    expect(existsSync(join(folder, 'log'))).toBe(true)
  })

  it("names the write that a task's check was blocked from, and lands the task once that is allowed", async () => {
    const world = await setUpApp()
    const run = await world.start(planOf('a'), {
      checks: ['test ! -e a.txt || mkdir -p "$HOME/cache"'],
      settings: sandbox,
    })
    const denials = [`write:${world.env.HOME}/cache`]
    expect(await run.settled()).toMatchObject({
      tasks: [{ denials, actions: expect.arrayContaining(['allow']) }],
    })

    for (const never of ['write:~/', `write:${world.repo.root}/src`, 'write:~/.ssh', 'host:*'])
      await expect(run.do('task.allow', { taskId: 'a', commands: [never] })).rejects.toThrow(
        /never opens|not a host/,
      )
    await run.do('task.allow', { taskId: 'a', commands: denials })

    expect(await run.settled()).toMatchObject({ status: 'done', commands: { allow: [] } })
  })

  it('is told by the doctor and the command line, where `allow` opens what was blocked', async () => {
    const socket = `node -e "require('net').createServer().listen(process.env.TMPDIR + '/s', process.exit)"`
    const outside = join(temporaryFolder(), 'new')
    const { downbeat, carryOut, json } = desk(
      {},
      { 'downbeat.json': JSON.stringify({ checks: [`! ${socket}`] }) },
    )
    expect((await downbeat('doctor')).stdout).toMatch(
      /ok +Agents, set-up and checks run in the sandbox/,
    )

    const held = await downbeat(
      ...carryOut(task('a')),
      '--permissions',
      'sandbox',
      '--check',
      `mkdir -p ${outside}`,
    )
    const [{ id }] = (await json('list')).value
    expect(held.stdout + held.stderr).toContain(`downbeat allow ${id}`)

    const allowed = await downbeat('allow', id)
    expect(allowed.stdout + allowed.stderr).toContain(outside)
    expect([allowed.exitCode, existsSync(outside)]).toEqual([0, true])
  })

  it('is edit where the sandbox does not start, and by name is refused', async () => {
    const tools = temporaryFolder()
    writeFiles(tools, { bwrap: '#!/bin/sh\necho "bwrap: no new namespace" >&2; exit 1\n' })
    chmodSync(join(tools, 'bwrap'), 0o755)
    const world = await setUpApp({ tools })

    await expect(world.start(planOf('a'), { settings: sandbox })).rejects.toThrow(
      'no new namespace',
    )
    const run = await world.start(planOf('a'), { settings: { ...auto, requireReview: true } })

    expect((await run.get()).settings.permissions).toBe('edit')
    expect(said(await run.get())).toMatch(/The level is edit.*user namespaces/)
    await expect(run.do('run.configure', { settings: sandbox })).rejects.toThrow('no new namespace')
  })
})

it('asks for consent again when the repository widens the sandbox', async () => {
  const repo = createRepository({ 'downbeat.json': '{ "checks": ["true"] }' })
  const world = await setUpApp({ repo })
  const settings = { requireReview: true }
  await world.start(planOf('a'), { settings })
  await world.start(planOf('a'), { settings, consent: false })

  writeFiles(repo.root, {
    'downbeat.json': '{ "checks": ["true"], "sandbox": { "hosts": ["a.test"] } }',
  })
  await expect(world.start(planOf('a'), { settings, consent: false })).rejects.toThrow('agree')
})
