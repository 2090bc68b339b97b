import { create } from 'zustand'
import type { LineComment } from '../../shared/views/changes.ts'
import type { RunView } from '../../shared/views/run.ts'
import { command } from '../state/use-command.ts'
import { useQuery } from '../state/use-query.ts'
import type { Place } from './items.ts'

const NONE: LineComment[] = []
const useEdits = create(() => 0)
const edited = (): void => useEdits.setState((count) => count + 1, true)

export function useComments(run: RunView): LineComment[] {
  const version = `${run.revision}.${useEdits()}`
  return useQuery('comment.list', { runId: run.id }, version).data ?? NONE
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
