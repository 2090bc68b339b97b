import { useMemo, useState } from 'react'
import { useStore } from 'zustand'
import type { ChangedFile, LineComment } from '../../shared/views/changes.ts'
import { useDraft } from '../state/use-draft.ts'
import { itemMaker, type Item, type Place } from './items.ts'
import { patchKey } from './patch.ts'
import { createPatches, type Patch, type Patches } from './patches.ts'
import { useViewed } from './use-viewed.ts'

/** What the diff view shows of each file, and the ways to change that. */
export interface Diff {
  items: Item[]
  fileAt: (path: string) => ChangedFile | undefined
  patchOf: (file: ChangedFile) => Patch | undefined
  want: Patches['want']
  isOpen: (file: ChangedFile) => boolean
  setOpen: (file: ChangedFile, open: boolean) => void
  isViewed: (file: ChangedFile) => boolean
  setViewed: (file: ChangedFile, viewed: boolean) => void
  /** Opens the box for a new comment under a line, or closes it. */
  compose: (place: Place | undefined) => void
}

export function useDiff(runId: string, files: ChangedFile[], comments: LineComment[]): Diff {
  const [{ store, want }] = useState(() =>
    createPatches(({ path, oldPath, from, to }) =>
      window.downbeat.call('diff.patch', { runId, file: { path, oldPath, from, to } }),
    ),
  )
  const [makeItem] = useState(itemMaker)
  const patches = useStore(store)
  const viewed = useViewed(runId)
  const [opened, setOpened] = useState<ReadonlyMap<string, boolean>>(new Map())
  const [composing, compose] = useDraft<Place | null>(runId, 'changes.composing', null)
  const byPath = useMemo(() => new Map(files.map((file) => [file.path, file])), [files])

  return useMemo(() => {
    const commentsOn = Map.groupBy(comments, ({ path }) => path)
    const patchOf: Diff['patchOf'] = (file) => patches.get(patchKey(file))
    const isOpen: Diff['isOpen'] = (file) =>
      opened.get(file.path) ?? !(file.generated || viewed.has(file))
    const setOpen: Diff['setOpen'] = (file, open) =>
      setOpened((all) => new Map(all).set(file.path, open))
    const items = files.map((file) => {
      const patch = patchOf(file)
      return makeItem({
        file,
        diff: patch?.state === 'read' ? patch.diff : undefined,
        collapsed: !isOpen(file),
        comments: commentsOn.get(file.path) ?? [],
        composing: composing?.path === file.path ? composing : null,
      })
    })
    return {
      items,
      fileAt: (path) => byPath.get(path),
      patchOf,
      want,
      isOpen,
      setOpen,
      isViewed: viewed.has,
      setViewed(file, isViewed) {
        viewed.set(file, isViewed)
        setOpened((all) => new Map([...all].filter(([path]) => path !== file.path)))
      },
      compose,
    }
  }, [byPath, comments, compose, composing, files, makeItem, opened, patches, viewed, want])
}
