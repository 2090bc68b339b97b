import type { FileDiffMetadata } from '@pierre/diffs'
import { createStore, type StoreApi } from 'zustand/vanilla'
import type { CallOutput, Reply } from '../../shared/contract.ts'
import { type ChangedFile, FIRST_PAGE, type PatchExtent } from '../../shared/views/changes.ts'
import { parsePatch, patchKey } from './patch.ts'

const AT_ONCE = 2
/** Characters of patch that are kept for files out of sight. */
const MOST_KEPT = 16_000_000

export type Patch =
  | {
      state: 'read'
      diff: FileDiffMetadata
      truncated: boolean
      more: boolean
      extent: PatchExtent
      size: number
    }
  | { state: 'failed'; message: string; size: 0 }

export interface Patches {
  /** By `patchKey`, oldest first. */
  store: StoreApi<ReadonlyMap<string, Patch>>
  /** Asks for a file's patch until the returned function is called. */
  want: (file: ChangedFile) => () => void
  /** Reads more of a patch that has been read, or again one that failed. */
  extend: (file: ChangedFile, by: Partial<PatchExtent>) => void
}

/** Reads only the patches in sight, a few at a time, so that a fling past 5,000 files reads few. */
export function createPatches(
  read: (file: ChangedFile, extent: PatchExtent) => Promise<Reply<CallOutput<'diff.patch'>>>,
): Patches {
  const store = createStore<ReadonlyMap<string, Patch>>(() => new Map())
  const wanted = new Map<string, ChangedFile>()
  const reading = new Set<string>()

  function readNext(): void {
    for (const [key, file] of wanted) {
      if (reading.size >= AT_ONCE) return
      if (reading.has(key) || store.getState().has(key)) continue
      start(file, FIRST_PAGE)
    }
  }

  function start(file: ChangedFile, extent: PatchExtent): void {
    const key = patchKey(file)
    reading.add(key)
    void read(file, extent).then((reply) => {
      reading.delete(key)
      keep(key, patchOf(file, extent, reply))
      readNext()
    })
  }

  function keep(key: string, patch: Patch): void {
    const kept = new Map(store.getState()).set(key, patch)
    let size = [...kept.values()].reduce((sum, each) => sum + each.size, 0)
    for (const [oldKey, old] of kept) {
      if (wanted.has(oldKey) || (size <= MOST_KEPT && old.state === 'read')) continue
      kept.delete(oldKey)
      size -= old.size
    }
    store.setState(kept, true)
  }

  return {
    store,
    extend(file, by) {
      const patch = store.getState().get(patchKey(file))
      if (!patch || reading.has(patchKey(file))) return
      start(file, { ...(patch.state === 'read' ? patch.extent : FIRST_PAGE), ...by })
    },
    want(file) {
      const key = patchKey(file)
      wanted.set(key, file)
      readNext()
      return () => wanted.delete(key)
    },
  }
}

function patchOf(
  file: ChangedFile,
  extent: PatchExtent,
  reply: Reply<CallOutput<'diff.patch'>>,
): Patch {
  if (!reply.ok) return { state: 'failed', message: reply.message, size: 0 }
  const { patch, truncated, more } = reply.value
  return {
    state: 'read',
    diff: parsePatch(file, patch),
    truncated,
    more,
    extent,
    size: patch.length,
  }
}
