import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { ensureElectronLibraries } from '#runtime/system-packages.mjs'
import { temporaryFolder } from '../support/repository.ts'

/** A machine whose `ldd` says this, and whose `apt-get` only writes down what it was asked. */
function machine({ uid, ldd }: { uid: number; ldd: string }) {
  const bin = temporaryFolder()
  const log = join(bin, 'apt.log')
  const programs = {
    ldd: `echo 'libnss3.so => ${ldd}'`,
    'apt-get': `echo "$*" >> '${log}'`,
    'apt-cache': '[ "$2" = libasound2t64 ]',
  }
  for (const [name, script] of Object.entries(programs)) {
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  }
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`)
  vi.spyOn(process, 'getuid').mockReturnValue(uid)
  vi.spyOn(console, 'error').mockReturnValue()
  return { aptCalls: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []) }
}

afterEach(() => {
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

describe.runIf(process.platform === 'linux')("Electron's system libraries", () => {
  it('are installed for root', () => {
    const { aptCalls } = machine({ uid: 0, ldd: 'not found' })
    ensureElectronLibraries('electron')
    expect(aptCalls()).toEqual(['-qq update', expect.stringMatching(/^-qq install .* libnss3 /)])
  })

  it("are only named for anyone else, by this release's names", () => {
    const { aptCalls } = machine({ uid: 1000, ldd: 'not found' })
    expect(() => ensureElectronLibraries('electron')).toThrow(
      /sudo apt-get install .* libnss3 libasound2t64 /,
    )
    expect(aptCalls()).toEqual([])
  })

  it('are left alone when none is missing', () => {
    const { aptCalls } = machine({ uid: 0, ldd: '/usr/lib/libnss3.so' })
    ensureElectronLibraries('electron')
    expect(aptCalls()).toEqual([])
  })
})
