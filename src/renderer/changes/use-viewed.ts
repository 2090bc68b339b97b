import { useMemo } from 'react'
import type { ChangedFile } from '../../shared/views/changes.ts'
import { useDraft } from '../state/use-draft.ts'
import { patchKey } from './patch.ts'

interface Viewed {
  has: (file: ChangedFile) => boolean
  set: (file: ChangedFile, viewed: boolean) => void
}

/** A mark belongs to the content that was read, so it lapses when a task changes the file again. */
export function useViewed(runId: string): Viewed {
  const [keys, setKeys] = useDraft<string[]>(runId, 'changes.viewed', [])
  return useMemo(() => {
    const marks = new Set(keys)
    return {
      has: (file) => marks.has(patchKey(file)),
      set(file, viewed) {
        const key = patchKey(file)
        setKeys((all) => (viewed ? [...all, key] : all.filter((each) => each !== key)))
      },
    }
  }, [keys, setKeys])
}
