import { z } from 'zod'
import type { Checklist } from './checklist.ts'
import type { Staged } from './order.ts'
import { idSchema } from './typed-values.ts'

const graphSchema = z.object({ waves: z.array(z.object({ tasks: z.array(idSchema) })) })

type Lines = Checklist['others']

/** The waves that newer versions of Kiro write as JSON under "Task Dependency Graph". */
export function readWaves(others: Lines): { waves: string[][]; lines: Lines } | null {
  const quoted = others.filter((other) => other.quoted)
  const key = quoted.findIndex(({ text }) => text.includes('"waves"'))
  const isFence = ({ text }: Lines[number]): boolean => /^\s*(?:```|~~~)/.test(text)
  const after = quoted.slice(quoted.slice(0, key + 1).findLastIndex(isFence) + 1)
  const lines = after.slice(0, after.some(isFence) ? after.findIndex(isFence) : undefined)
  if (key === -1) return null
  try {
    const { waves } = graphSchema.parse(JSON.parse(lines.map(({ text }) => text).join('\n')))
    return { waves: waves.map(({ tasks }) => tasks), lines }
  } catch {
    // Its lines are then named, as any other words on order that were not followed.
    return null
  }
}

/** The steps by wave. One in no wave, such as a checkpoint, comes after all that is listed above it. */
export function inWaves(
  steps: readonly (Staged & { parents: readonly Staged[] })[],
  waves: readonly string[][],
): Staged[] {
  const waveOf = new Map(waves.flatMap((ids, wave) => ids.map((id) => [id, wave] as const)))
  let latest = -1
  return steps
    .map(({ id, parents }, at) => {
      const wave = waveOf.get(id)
      // The items of a heading that is in a wave still take turns.
      const rank =
        wave ?? parents.map((parent) => waveOf.get(parent.id)).findLast(Number.isInteger) ?? latest
      latest = Math.max(latest, rank)
      return { id, stage: wave ?? -1 - at, rank: wave ?? rank + 0.5 }
    })
    .sort((a, b) => a.rank - b.rank)
}
