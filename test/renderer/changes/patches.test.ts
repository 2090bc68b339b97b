import { describe, expect, it } from 'vitest'
import { createPatches } from '../../../src/renderer/changes/patches.ts'
import type { ChangedFile } from '../../../src/shared/views/changes.ts'

const fileNamed = (path: string) =>
  ({ path, fingerprint: 'f', notes: [] as string[] }) as ChangedFile
const HEADER = 'diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+'

function reader(line = 'b') {
  const asked: string[] = []
  const patches = createPatches(async ({ path }) => {
    asked.push(path)
    return { ok: true, value: { patch: `${HEADER}${line}\n`, truncated: false, more: false } }
  })
  return { ...patches, asked, has: (path: string) => patches.store.getState().has(`f:${path}`) }
}

describe('reading patches', () => {
  it('passes over the files that were scrolled out of sight before their turn', async () => {
    const { want, asked, has } = reader()
    for (let n = 0; n < 5000; n++) want(fileNamed(`${n}`))()
    want(fileNamed('last'))
    await expect.poll(() => has('last')).toBe(true)
    expect(asked).toEqual(['0', '1', 'last'])
  })

  it('forgets the oldest patches out of sight, and never one in sight', async () => {
    const { want, has } = reader('x'.repeat(5_000_000))
    want(fileNamed('in sight'))
    for (const path of ['a', 'b', 'c']) {
      const leave = want(fileNamed(path))
      await expect.poll(() => has(path)).toBe(true)
      leave()
    }
    expect(['in sight', 'a', 'b', 'c'].filter(has)).toEqual(['in sight', 'b', 'c'])
  })
})
