// What the built app loads before its first paint. `npm run bench console start` times it.
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, it } from 'vitest'

const dist = join(import.meta.dirname, '../../dist')
const assets = join(dist, 'renderer/assets')
const read = (file: string) => readFileSync(file, 'utf8')
const asset = (name: string) =>
  join(
    assets,
    readdirSync(assets).find((file) => new RegExp(`^${name}-.{8}\\.js$`).test(file))!,
  )

/** The code of some bundles, and of all that they import without waiting to be asked. */
function loadedWith(...entries: string[]): string {
  const files = new Set(entries)
  for (const file of files) {
    for (const [, path] of read(file).matchAll(/\b(?:from|import) ?"(\.\/[\w.-]+\.js)"/g))
      files.add(join(dirname(file), path))
  }
  return [...files].map(read).join('\n')
}

const ZOD = 'ZodError'
const page = join(
  assets,
  /<script.*assets\/(.+?)"/.exec(read(join(dist, 'renderer/index.html')))![1],
)

describe('before its first paint', () => {
  it('the page loads React and the list of runs, and leaves every other screen for later', () => {
    expect(loadedWith(page).length).toBeLessThan(350_000)
  })

  it("neither the page nor a run's header loads zod, which a dialog of settings does", () => {
    expect(loadedWith(page, asset('run-page')).includes(ZOD)).toBe(false)
    expect(loadedWith(asset('settings-dialog')).includes(ZOD)).toBe(true)
  })

  it('the main process opens the window with little code, and the store without execa', () => {
    const bundle = (name: string) => loadedWith(join(dist, 'main/desktop', name))
    expect(bundle('main.js').length).toBeLessThan(40_000)
    expect(bundle('desktop.bundle.js').includes('ExecaError')).toBe(false)
    expect(bundle('execa.bundle.js').includes('ExecaError')).toBe(true)
  })
})
