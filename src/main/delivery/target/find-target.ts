import type { Repository } from '../../git/repository.ts'
import { sharedByAll } from '../../git/revisions.ts'
import { compare } from './compare.ts'
import type { Branches, Strand } from './strands.ts'

export interface Target {
  branch: string
  tip: string | null
  /** The run whose branch it is. */
  owner: Strand | undefined
}

/**
 * Where work that is aimed at `branch` goes. Another run's branch leads nowhere once that run is
 * delivered, or has ended and lost its branch, so the work goes where that run was aimed.
 */
export async function findTarget(
  repo: Repository,
  branch: string,
  under: ReadonlyMap<string, Strand>,
  branches: Branches,
): Promise<Target> {
  const owner = under.get(branch)
  const tip = owner?.hasBranch === false ? null : (branches.tips.get(branch) ?? null)
  const here = { branch, tip, owner }
  if (!owner || owner.base === null) return here

  const strands = [...under.values()]
  const below = strands.slice(0, strands.indexOf(owner))
  const next = await findTarget(
    repo,
    owner.base,
    new Map(below.map((strand) => [strand.branch, strand])),
    branches,
  )
  if (!owner.hasEnded && owner.head === (await sharedByAll(repo, owner.starts()))) return here
  if (tip === null) return next
  if (next.tip === null) return here
  const { merge } = await compare(repo, owner, { tip: next.tip, under: below })
  return merge === null ? next : here
}
