import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { once } from 'node:events'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import Database from 'better-sqlite3'
import { execa } from 'execa'
import { ACTIONS } from '../../src/shared/actions.ts'
import { createRepository } from '../support/repository.ts'
import { electronPath, type Sandbox } from './support/sandbox.ts'
import { callFrom, type Session } from './support/session.ts'
import { expect, test } from './support/test.ts'

const send = (page: Page, name: unknown, input?: unknown) =>
  page.evaluate((call) => downbeat.call(...call), [name, input])

const closeWindow = (session: Session) =>
  session.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close())

const startElectron = (sandbox: Sandbox) =>
  execa(electronPath, sandbox.electronArgs(), { env: sandbox.env, extendEnv: false, reject: false })

/** A run of one task, whose agent works until `finish` is called. */
async function startHeldRun(sandbox: Sandbox, session: Session) {
  const gate = join(sandbox.folder, 'gate')
  const steps = [{ waitFor: gate }, { write: 'greeting.txt', content: 'hello\n' }]
  sandbox.script({ rules: [{ turns: [{ steps }] }] })
  const repo = createRepository()
  const { runId } = await session.call('run.start', {
    repo: repo.root,
    spec: 'Add a greeting',
    quick: true,
    consent: true,
  })
  await expect.poll(() => sandbox.agentCalls()).toHaveLength(1)
  return { runId, agent: sandbox.agentCalls()[0].pid, finish: () => writeFileSync(gate, '') }
}

test('the page is confined', async ({ sandbox }) => {
  const requests: unknown[] = []
  const server = createServer((request, response) =>
    response.end(String(requests.push(request.url))),
  )
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  const web = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const session = await sandbox.launch()
  const { page } = session

  await test.step('it has the bridge and nothing of Node', async () => {
    expect(await page.evaluate('[typeof require, typeof process]')).toEqual([
      'undefined',
      'undefined',
    ])
    expect(await page.evaluate('Object.keys(downbeat).sort()')).toEqual([
      'call',
      'pathOf',
      'platform',
      'subscribe',
    ])
    expect(
      await session.inMain(({ BrowserWindow }) =>
        BrowserWindow.fromId(1).webContents.getLastWebPreferences(),
      ),
    ).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false })
  })

  await test.step('it runs no inline script and loads nothing remote', async () => {
    const outcomes = await page.evaluate(async (url) => {
      const script = Object.assign(document.createElement('script'), { text: 'window.ran = true' })
      document.head.append(script)
      const image = Object.assign(new Image(), { src: `${url}/image.png` })
      const loads = await Promise.allSettled([image.decode(), fetch(url, { mode: 'no-cors' })])
      return { ran: 'ran' in window, loads: loads.map(({ status }) => status) }
    }, web)
    expect(outcomes).toEqual({ ran: false, loads: ['rejected', 'rejected'] })
    expect(requests).toEqual([])
  })

  await test.step('it is served only its own files', async () => {
    const paths = ['index.html', '../preload/preload.cjs', '..%2Fpreload%2Fpreload.cjs']
    const statuses = await session.inMain(
      ({ net }, all) =>
        Promise.all(
          all.map(async (path) => (await net.fetch(`downbeat://console/${path}`)).status),
        ),
      paths,
    )
    expect(statuses).toEqual([200, 404, 404])
  })

  await test.step('it gets no permission', async () => {
    expect(await page.evaluate('Notification.requestPermission()')).toBe('denied')
  })

  await test.step('malformed calls are refused', async () => {
    const malformed = [
      ['no.such.call', {}],
      ['constructor', {}],
      [{ name: 'overview' }, {}],
      ['overview', undefined],
      ['overview', { extra: 1 }],
      ['run.get', { runId: 7 }],
      ['settings.update', { patch: { maxAgents: -1 } }],
      ['desktop.saveFile', { name: 'a', content: 'b', path: join(sandbox.folder, 'written') }],
      ['desktop.openLink', { url: `file://${sandbox.folder}` }],
      ['desktop.openLink', { url: 'javascript:void 0' }],
    ]
    for (const [name, input] of malformed) {
      expect(await send(page, name, input)).toEqual({
        ok: false,
        message: expect.stringMatching(/no such call|was refused/),
      })
    }
    expect(await send(page, 'overview', {})).toMatchObject({ ok: true })
  })

  await test.step('another window with the same bridge is refused', async () => {
    const replies = await session.inMain(
      async ({ app, BrowserWindow }, urls) => {
        const preload = `${app.getAppPath()}/dist/preload/preload.cjs`
        const { webContents } = new BrowserWindow({ show: false, webPreferences: { preload } })
        const answers = []
        for (const url of urls) {
          await webContents.loadURL(url)
          answers.push(await webContents.executeJavaScript("downbeat.call('overview', {})"))
        }
        return answers
      },
      ['data:text/html,other', page.url()],
    )
    const refusal = { ok: false, message: "Only Downbeat's own window may make calls." }
    expect(replies).toEqual([refusal, refusal])
  })

  await test.step('links open outside, and only http(s)', async () => {
    const opened = () => sandbox.native.uses('openExternal').map(({ url }) => url)
    const home = page.url()
    await page.evaluate(
      (urls) => urls.forEach((url) => window.open(url)),
      [`file://${sandbox.folder}`, 'editor://open', `${web}/popup`],
    )
    await callFrom(page, 'desktop.openLink', { url: `${web}/call` })
    await page.evaluate((url) => location.assign(url), `${web}/navigation`)
    await expect.poll(opened).toEqual([`${web}/popup`, `${web}/call`, `${web}/navigation`])
    expect(await page.evaluate('location.href')).toBe(home)
    expect(requests).toEqual([])
  })
})

test('native dialogs, the clipboard and the menu reach the page', async ({ sandbox }) => {
  const session = await sandbox.launch()
  const saved = join(sandbox.folder, 'récord.jsonl')

  sandbox.native.answer(sandbox.folder, saved, join(sandbox.folder, 'missing', 'file'))
  expect(await session.call('desktop.chooseFolder', {})).toBe(sandbox.folder)
  expect(await session.call('desktop.saveFile', { name: '../a.jsonl', content: '{}\n' })).toBe(
    saved,
  )
  expect(readFileSync(saved, 'utf8')).toBe('{}\n')
  expect(sandbox.native.uses('saveDialog')).toEqual([
    { defaultPath: join(sandbox.env.HOME, 'a.jsonl') },
  ])
  await expect(session.call('desktop.saveFile', { name: 'a', content: '' })).rejects.toThrow(
    'The file was not saved',
  )
  expect(await session.call('desktop.chooseFile', { kind: 'spec' })).toBeNull()

  await session.call('desktop.copy', { text: 'copied' })
  expect(await session.inMain(({ clipboard }) => clipboard.readText())).toBe('copied')

  const listed = Object.entries(ACTIONS).filter(([, { menu }]) => menu)
  const shortcuts = await session.inMain(
    ({ Menu }, ids) => ids.map((id) => Menu.getApplicationMenu().getMenuItemById(id).accelerator),
    listed.map(([id]) => id),
  )
  expect(shortcuts).toEqual(listed.map(([, { shortcut }]) => shortcut ?? null))
  await session.inMain(({ Menu }) =>
    Menu.getApplicationMenu().getMenuItemById('settings.open').click(),
  )
  await expect(session.page.getByRole('dialog', { name: 'Settings' })).toBeVisible()
})

test('the window comes back after a crash, and at its size after a restart', async ({
  sandbox,
}) => {
  const first = await sandbox.launch()
  await first.call('settings.update', { patch: { theme: 'dark' } })
  expect(
    await first.inMain(({ BrowserWindow }) => BrowserWindow.fromId(1).getMinimumSize()),
  ).toEqual([1024, 700])
  await first.inMain(({ BrowserWindow }) => BrowserWindow.fromId(1).setSize(1100, 760))

  const afterCrash = await first.inMain(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.fromId(1)
    const loaded = new Promise((resolve) => webContents.once('did-finish-load', resolve))
    process.kill(webContents.getOSProcessId(), 'SIGKILL')
    await loaded
    return webContents.executeJavaScript("downbeat.call('overview', {})")
  })
  expect(afterCrash).toMatchObject({ ok: true, value: { settings: { theme: 'dark' } } })
  await first.quit()

  const second = await sandbox.launch()
  expect(await second.inMain(({ BrowserWindow }) => BrowserWindow.fromId(1).getSize())).toEqual([
    1100, 760,
  ])
  expect(
    await second.inMain(({ BrowserWindow }) => BrowserWindow.fromId(1).getBackgroundColor()),
  ).toBe('#0E1013')
})

test('a run goes on behind a closed window, and says when it has finished', async ({ sandbox }) => {
  const session = await sandbox.launch()
  const { native } = sandbox
  const run = await startHeldRun(sandbox, session)
  await expect.poll(() => native.uses('keepAwake')).toEqual([{ on: true }])

  await test.step('keeping awake can be turned off', async () => {
    await session.call('settings.update', { patch: { keepAwake: false } })
    await expect.poll(() => native.uses('keepAwake').at(-1)).toEqual({ on: false })
    await session.call('settings.update', { patch: { keepAwake: true } })
    await expect.poll(() => native.uses('keepAwake').at(-1)).toEqual({ on: true })
  })

  await test.step('its worktree opens in the editor', async () => {
    const task = {
      runId: run.runId,
      taskId: (await session.call('run.get', { runId: run.runId })).tasks[0].id,
    }
    const { worktree } = await session.call('task.get', task)
    await session.call('desktop.openWorktree', task)
    expect(native.uses('openPath')).toEqual([{ path: worktree }])

    await session.call('settings.update', { patch: { editor: 'no-such-editor' } })
    await expect(session.call('desktop.openWorktree', task)).rejects.toThrow('"no-such-editor"')

    const log = join(sandbox.folder, 'edited')
    const editor = join(sandbox.folder, 'my editor')
    writeFileSync(editor, `#!/bin/sh\nprintf %s "$1" > '${log}'\n`, { mode: 0o755 })
    await session.call('settings.update', { patch: { editor } })
    await session.call('desktop.openWorktree', task)
    await expect.poll(() => existsSync(log) && readFileSync(log, 'utf8')).toBe(worktree)
  })

  await test.step('a second start shows the window in place of a second console', async () => {
    await closeWindow(session)
    await expect
      .poll(() => native.uses('tray').at(-1)?.items)
      .toEqual(['Open Downbeat', expect.stringContaining('Add a greeting'), 'Quit Downbeat'])
    const shown = session.electron.waitForEvent('window')
    expect((await startElectron(sandbox)).exitCode).toBe(0)
    await shown
    expect(native.uses('tray').at(-1)).toEqual({ items: [] })
  })

  await closeWindow(session)
  run.finish()
  await expect
    .poll(() => native.uses('notification'))
    .toMatchObject([{ title: 'Finished: Add a greeting' }])
  await expect.poll(() => native.uses('badge').at(-1)).toEqual({ count: 1 })
  await expect.poll(() => native.uses('keepAwake').at(-1)).toEqual({ on: false })

  const reopened = session.electron.waitForEvent('window')
  await session.inMain(() => globalThis.lastNotification.emit('click'))
  await expect(
    (await reopened).getByRole('heading', { name: 'Add a greeting' }).first(),
  ).toBeVisible()
})

test('quitting asks whether to leave agents running or stop them', async ({ sandbox }) => {
  const quit = (session: Session) =>
    session.inMain(({ app }) => void setImmediate(() => app.quit()))
  const first = await sandbox.launch()
  const run = await startHeldRun(sandbox, first)

  sandbox.native.answer('Cancel', 'Leave Running and Quit')
  await quit(first)
  await expect
    .poll(() => sandbox.native.uses('messageBox'))
    .toMatchObject([{ message: 'An agent or check is still working.' }])
  expect(await first.call('run.get', { runId: run.runId })).toMatchObject({ status: 'running' })

  await quit(first)
  expect(await first.exited).toBe(0)
  expect(sandbox.processes()).toContain(run.agent)

  const second = await sandbox.launch()
  await expect
    .poll(() => second.call('run.get', { runId: run.runId }))
    .toMatchObject({ agentsBusy: 1 })
  sandbox.native.answer('Stop and Quit')
  await quit(second)
  expect(await second.exited).toBe(0)
  await expect.poll(() => sandbox.processes()).toEqual([])
  expect(sandbox.agentCalls()).toHaveLength(1)
})

test('the demo opens in a window of its own and leaves nothing behind', async ({ sandbox }) => {
  const session = await sandbox.launch()
  const demoFolders = () => readdirSync(sandbox.env.TMPDIR).filter((name) => name.includes('demo'))
  const opened = session.electron.waitForEvent('window')
  await session.call('desktop.openDemo', {})
  const demo = await opened
  await demo.waitForURL(/^downbeat:/)

  expect(await callFrom(demo, 'overview', {})).toMatchObject({ scripted: true, runs: [{}] })
  expect(await session.call('overview', {})).toMatchObject({ scripted: false, runs: [] })
  expect(demoFolders()).toHaveLength(1)

  await demo.close()
  await expect.poll(demoFolders).toEqual([])
  await closeWindow(session).catch(() => {})
  expect(await session.exited).toBe(0)
})

const unusableDatabases: Record<string, (file: string) => void> = {
  damaged: (file) => writeFileSync(file, 'not a database\n'.repeat(500)),
  newer: (file) => new Database(file).exec('PRAGMA user_version = 9999').close(),
}

for (const [kind, write] of Object.entries(unusableDatabases)) {
  test(`a ${kind} database is explained and left as it is`, async ({ sandbox }) => {
    const database = join(sandbox.home, 'downbeat.db')
    mkdirSync(sandbox.home)
    write(database)
    const before = readFileSync(database)
    sandbox.native.answer('Show Data Folder')

    expect((await startElectron(sandbox)).exitCode).toBe(1)
    expect(sandbox.native.uses('messageBox')).toMatchObject([
      { message: 'Downbeat cannot start.', detail: expect.stringContaining(kind) },
    ])
    expect(sandbox.native.uses('openPath')).toEqual([{ path: sandbox.home }])
    expect(readFileSync(database)).toEqual(before)
  })
}
