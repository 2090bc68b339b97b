import { create } from 'zustand'
import type { ChangedFile, DiffScope, PlacedComment } from '../../shared/views/changes.ts'
import type { RunView } from '../../shared/views/run.ts'
import { command } from '../state/use-command.ts'
import { useQuery } from '../state/use-query.ts'
import type { Place } from './items.ts'
import { versionOf } from './use-files.ts'

const NONE: PlacedComment[] = []
const useEdits = create(() => 0)
const edited = (): void => useEdits.setState((count) => count + 1, true)

/** Each comment is on its line as the diff of `files` numbers it. */
export function useComments(
  run: RunView,
  scope: DiffScope,
  files: ChangedFile[] | undefined,
): PlacedComment[] {
  // A run at work changes far more often than its comments, and placing them costs git some work.
  const version = `${run.settled ? run.revision : run.tasks.length} ${useEdits()} ${versionOf(files)}`
  return useQuery('diff.comments', { runId: run.id, scope }, version).data ?? NONE
}

export async function addComment(runId: string, place: Place, text: string): Promise<boolean> {
  const { ok } = await command('comment.add', { runId, comment: { ...place, text } })
  edited()
  return ok
}

export async function removeComment(runId: string, commentId: string): Promise<void> {
  await command('comment.remove', { runId, commentId })
  edited()
}
