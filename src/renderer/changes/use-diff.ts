import { useCallback, useEffect, useMemo, useRef, useState } from 'react'
import { useStore } from 'zustand'
import type { ChangedFile, DiffScope, PlacedComment } from '../../shared/views/changes.ts'
import { useDraft } from '../state/use-draft.ts'
import { requestFocus } from './composer-focus.ts'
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
  /** Reads on in a patch that is cut, or reads again one that failed. */
  loadMore: (file: ChangedFile) => void
  /** Brings in the unchanged lines between a file's changes. */
  loadWholeFile: (file: ChangedFile) => void
  isOpen: (file: ChangedFile) => boolean
  setOpen: (file: ChangedFile, open: boolean) => void
  isViewed: (file: ChangedFile) => boolean
  setViewed: (file: ChangedFile, viewed: boolean) => void
  /** Opens the box for a new comment under a line, or closes it. */
  compose: (place: Place | undefined) => void
}

export function useDiff(
  runId: string,
  scope: DiffScope,
  files: ChangedFile[],
  comments: PlacedComment[],
): Diff {
  const [{ store, want, extend }] = useState(() =>
    createPatches(({ path, oldPath, from, to }, extent) =>
      window.downbeat.call('diff.patch', {
        runId,
        scope,
        file: { path, oldPath, from, to },
        extent,
      }),
    ),
  )
  const [makeItem] = useState(itemMaker)
  const patches = useStore(store)
  const viewed = useViewed(runId)
  const [opened, setOpened] = useState<ReadonlyMap<string, boolean>>(new Map())
  const [composing, setComposing] = useDraft<Place | null>(runId, 'changes.composing', null)
  const byPath = useMemo(() => new Map(files.map((file) => [file.path, file])), [files])
  // The view draws everything again when this changes, so it reads the files through a ref.
  const latest = useRef(byPath)
  useEffect(() => {
    latest.current = byPath
  }, [byPath])
  const compose = useCallback<Diff['compose']>(
    (place) => {
      const file = place && latest.current.get(place.path)
      setComposing(file && { ...place, at: place.side === 'old' ? file.from : file.to })
      requestFocus(file !== undefined)
    },
    [setComposing],
  )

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
        more: patch?.state === 'read' && patch.more,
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
      loadMore(file) {
        const patch = patchOf(file)
        extend(file, patch?.state === 'read' ? { pages: patch.extent.pages * 2 } : {})
      },
      loadWholeFile: (file) => extend(file, { wholeFile: true }),
      isOpen,
      setOpen,
      isViewed: viewed.has,
      setViewed(file, isViewed) {
        viewed.set(file, isViewed)
        setOpened((all) => new Map([...all].filter(([path]) => path !== file.path)))
      },
      compose,
    }
  }, [byPath, comments, compose, composing, extend, files, makeItem, opened, patches, viewed, want])
}
