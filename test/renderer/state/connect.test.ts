import { afterEach, expect, it, vi } from 'vitest'
import { DEFAULT_SETTINGS } from '../../../src/shared/settings.ts'

const run = (id: string, revision = 1) => ({ id, revision })
const overview = (seq: number, runs: object[]) => ({
  seq,
  runs,
  providers: [],
  settings: DEFAULT_SETTINGS,
  scripted: false,
})

/** A page whose main process answers only when the test says so. */
async function openPage(selection: unknown = null, type = 'reload') {
  vi.resetModules()
  vi.spyOn(performance, 'getEntriesByType').mockReturnValue([{ type }] as never)
  const asked: { name: string; reply: (reply: object) => void }[] = []
  let emit: (event: object) => void
  vi.stubGlobal('window', {
    addEventListener() {},
    downbeat: {
      subscribe: (listener: typeof emit) => (emit = listener),
      call: (name: string, { key }: { key?: string }) =>
        name === 'runs.compare'
          ? Promise.resolve({ ok: true, value: { left: 0 } })
          : name.startsWith('draft.')
            ? Promise.resolve({
                ok: true,
                value: key === 'selection' ? JSON.stringify(selection) : null,
              })
            : new Promise((reply) => asked.push({ name, reply })),
    },
  })
  const { connect } = await import('../../../src/renderer/state/connect.ts')
  const { useConsole, selectRun } = await import('../../../src/renderer/state/store.ts')
  void connect()
  return {
    selectRun,
    state: () => useConsole.getState(),
    waiting: () => asked.map(({ name }) => name),
    update: (seq: number, runs: object[], removed: string[] = []) =>
      emit({ type: 'update', update: { ...overview(seq, runs), removed } }),
    async answer(value: object) {
      asked.shift()!.reply({ ok: true, value })
      await new Promise(setImmediate)
    },
  }
}

afterEach(() => {
  vi.unstubAllGlobals()
  vi.restoreAllMocks()
})

it('applies the updates that overtook the snapshot, but not those that it holds already', async () => {
  const page = await openPage()
  page.update(4, [run('a', 1)])
  page.update(5, [run('b')])
  await page.answer(overview(4, [run('a', 2)]))
  expect(page.state()).toMatchObject({ seq: 5, runs: [run('a', 2), run('b')] })
})

it('asks again, once, after a gap', async () => {
  const page = await openPage()
  await page.answer(overview(1, [run('a')]))
  page.update(3, [run('c')])
  page.update(4, [run('d')])
  expect(page.waiting()).toEqual(['overview'])
  await page.answer(overview(3, [run('b'), run('c')]))
  expect(page.state().runs).toEqual([run('b'), run('c'), run('d')])
})

it('restores the selection, and fetches its run with one request in flight', async () => {
  const page = await openPage(['a', 'history', 'route'])
  await page.answer(overview(1, [run('a'), run('b')]))
  expect(page.state()).toMatchObject({ runId: 'a', tab: 'history', taskId: 'route' })

  page.update(2, [run('a', 2)])
  page.update(3, [run('a', 3)])
  expect(page.waiting()).toEqual(['run.get'])
  await page.answer(run('a', 1))
  await page.answer(run('a', 3))
  page.update(4, [run('b', 2)])
  expect(page.waiting()).toEqual([])
  expect(page.state().run).toEqual(run('a', 3))
})

it('opens on the overview when there are several runs, and on the run when there is one', async () => {
  const several = await openPage(['a', 'history', null], 'navigate')
  await several.answer(overview(1, [run('a'), run('b')]))
  expect(several.state()).toMatchObject({ runId: null, showsOverview: true })
  const one = await openPage(['a', 'history', null], 'navigate')
  await one.answer(overview(1, [run('a'), { ...run('b'), archived: true }]))
  expect(one.state()).toMatchObject({ runId: 'a', showsOverview: false })
})

it('never shows a late answer under another run', async () => {
  const page = await openPage(['a', null, null])
  await page.answer(overview(1, [run('a'), run('b')]))
  page.selectRun('b')
  await page.answer(run('a'))
  expect(page.state().run).toBeNull()
  await page.answer(run('b'))
  expect(page.state().run).toEqual(run('b'))
})

it('lets go of a run that was deleted', async () => {
  const page = await openPage(['a', 'spec', null])
  await page.answer(overview(1, [run('a')]))
  await page.answer(run('a'))
  page.update(2, [], ['a'])
  expect(page.state()).toMatchObject({ runs: [], runId: null, run: null })
})
