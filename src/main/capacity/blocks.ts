import { splitAgent } from '../../shared/settings.ts'
import type { BlockRow } from '../store/rows/provider.ts'
import type { Store } from '../store/store.ts'

export const blocksOf = (store: Store, runId: string): BlockRow[] =>
  store.blocks.all().filter((block) => block.runId === null || block.runId === runId)

export function blocksOn(blocks: readonly BlockRow[], agent: string): BlockRow[] {
  const { provider, model } = splitAgent(agent)
  return blocks.filter(
    ({ family, agents, ...block }) =>
      block.provider === provider &&
      (family === null || agents.includes(agent) || model?.toLowerCase().includes(family)),
  )
}

/** When one call may try the provider again, or null if that is up to a person. */
export function probeTime(block: BlockRow, autoResume: boolean): number | null {
  if (block.asked) return 0
  return autoResume || block.cause === 'fault' ? block.probeAt : null
}

/** A block stays until a call gets through. Once its time for a probe has come, it is no longer closed. */
export const isClosed = (block: BlockRow, autoResume: boolean, now: number): boolean =>
  (probeTime(block, autoResume) ?? Infinity) > now

/** "Resume now": lets one call through each block. */
export function askForProbe(store: Store, blocks: readonly BlockRow[]): void {
  for (const block of blocks) store.blocks.put({ ...block, asked: true, stillHolds: false })
}
