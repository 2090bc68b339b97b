import { listInProse } from '../../../shared/wording.ts'
import { compareIds, isWithin, keyOf, type Reference } from './references.ts'
import type { Statement } from './statements.ts'
import { nameLines, quoteLines } from './unread-lines.ts'

export interface Staged {
  id: string
  /** The steps of one stage run side by side, after those of the stage before. */
  stage: number
}

/** For each id of the file, the tasks of the plan that do its work: none if it is done, many for a heading. */
export type Doers = ReadonlyMap<string, readonly string[]>

/** What each step waits for, from the order of the list and from what the file states. */
export function orderSteps(
  steps: readonly Staged[],
  statements: readonly Statement[],
  doers: Doers,
): { dependsOn: Map<string, string[]>; assumptions: string[] } {
  const { links, unknown, vague } = resolve(
    statements.filter(({ isMention }) => !isMention),
    doers,
  )
  const listed = new Map(steps.map(({ id }, at) => [id, at]))
  const stated = new Map(steps.map(({ id }) => [id, new Set<string>()]))
  for (const { waiting, on } of links.filter(({ statement }) => statement.firm)) {
    for (const id of waiting) {
      for (const other of on) {
        // Work that was joined to a later task is no reason to move that task.
        const isLater = (listed.get(other.id) ?? 0) > (listed.get(id) ?? 0)
        if (other.id !== id && !(other.isJoined && isLater)) stated.get(id)?.add(other.id)
      }
    }
  }

  const { stages, moved } = toStages(steps, stated)
  const places = new Map(
    stages.flatMap((stage, index) => stage.map((id, at) => [id, { index, at }] as const)),
  )
  const contrary = new Set<Statement>()
  for (const { statement, waiting, on } of links.filter((link) => !link.statement.firm)) {
    for (const id of waiting) {
      for (const other of on) {
        const [own, theirs] = [places.get(id), places.get(other.id)]
        if (!own || !theirs || other.id === id || theirs.index < own.index) continue
        if (theirs.index === own.index && theirs.at < own.at) stated.get(id)?.add(other.id)
        else if (!other.isJoined) contrary.add(statement)
      }
    }
  }

  const dependsOn = new Map(
    stages.flatMap((stage, index) =>
      stage.map((id) => [id, [...(stages[index - 1] ?? []), ...(stated.get(id) ?? [])]]),
    ),
  )
  const mentions = resolve(
    statements.filter(({ isMention }) => isMention),
    doers,
  ).links
  const mayNeed = (id: string, other: Link['on'][number]): boolean => {
    const [own, theirs] = [places.get(id), places.get(other.id)]
    if (!own || !theirs || other.id === id || other.isJoined) return false
    return theirs.index >= own.index && !stated.get(id)?.has(other.id)
  }
  const unread = mentions
    .filter(({ waiting, on }) => waiting.some((id) => on.some((other) => mayNeed(id, other))))
    .map(({ statement }) => statement)
  const general = vague.filter(({ firm }) => !firm)
  const assumptions = [
    ...quoteLines(unknown, 'states a dependency with an id that the file lacks, which is skipped'),
    ...quoteLines([...contrary], 'goes against the order of the list, which is kept'),
    ...quoteLines(
      vague.filter(({ firm }) => firm),
      'states a dependency but names no task, so the order of the list stands',
    ),
    ...quoteLines(
      unread,
      'names another task in words that are not read as a dependency, so the order of the list stands',
    ),
    general.length > 0 &&
      `${nameLines(general)}: the order is not given as one task waiting for another, so that of the list stands.`,
    moved.length > 0 &&
      `Moved ${listInProse(moved, Infinity)} up the list, ahead of a task that depends on it.`,
  ]
  return { dependsOn, assumptions: assumptions.filter((sentence) => sentence !== false) }
}

interface Link {
  statement: Statement
  waiting: string[]
  on: { id: string; isJoined: boolean }[]
}

function resolve(
  statements: readonly Statement[],
  doers: Doers,
): { links: Link[]; unknown: Statement[]; vague: Statement[] } {
  const sorted = [...doers.keys()].sort(compareIds)
  const places = new Map(sorted.map((id, at) => [keyOf(id), at]))
  function idsOf(range: Reference): string[] {
    const [first, last] = [places.get(keyOf(range.from)), places.get(keyOf(range.to))]
    const within =
      first === undefined || last === undefined
        ? sorted.filter((id) => range.from !== range.to && isWithin(id, range))
        : sorted.slice(first, last + 1)
    // The range 1.3-2.1 passes the heading 2, but does not take in all that is under it.
    return within.filter((id) => !range.to.startsWith(`${id}.`))
  }
  const isFound = ({ from, to }: Reference): boolean =>
    (places.get(keyOf(from)) ?? Infinity) <= (places.get(keyOf(to)) ?? -1)
  const tasksOf = (ranges: Reference[]): Link['on'] =>
    ranges
      .flatMap(idsOf)
      .flatMap((named) =>
        (doers.get(named) ?? []).map((id) => ({ id, isJoined: !`${id}.`.startsWith(`${named}.`) })),
      )

  const links: Link[] = []
  const unknown: Statement[] = []
  const vague: Statement[] = []
  for (const statement of statements) {
    const waiting = tasksOf(statement.waiting).map(({ id }) => id)
    const isDone =
      waiting.length === 0 && statement.waiting.length > 0 && statement.waiting.every(isFound)
    if (isDone) continue
    if (statement.waiting.length === 0 || statement.on.length === 0) vague.push(statement)
    else if (![...statement.waiting, ...statement.on].every(isFound)) unknown.push(statement)
    // The items under a heading do not all wait for one of their own.
    const on = tasksOf(statement.on).filter(({ id }) => !statement.firm || !waiting.includes(id))
    links.push({ statement, waiting, on })
  }
  return { links, unknown, vague }
}

/** The stages in the order listed, but with each step after those that it depends on. */
function toStages(
  steps: readonly Staged[],
  stated: ReadonlyMap<string, ReadonlySet<string>>,
): { stages: string[][]; moved: string[] } {
  const byId = new Map(steps.map((step) => [step.id, step]))
  const seen = new Set<Staged>()
  const stages: string[][] = []
  const moved: string[] = []
  let current: number | undefined
  function place(step: Staged): void {
    if (seen.has(step)) return
    seen.add(step)
    for (const id of stated.get(step.id) ?? []) {
      const needed = byId.get(id)
      if (!needed || seen.has(needed)) continue
      if (needed.stage !== step.stage) moved.push(id)
      place(needed)
    }
    if (step.stage === current) stages.at(-1)?.push(step.id)
    else stages.push([step.id])
    current = step.stage
  }
  for (const step of steps) place(step)
  return { stages, moved }
}
