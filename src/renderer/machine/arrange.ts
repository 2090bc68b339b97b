import type { MachineView } from '../../shared/views/machine.ts'

/** Only the shape of the table, so that nothing can move as a run goes through it. */
type Table = Pick<MachineView, 'start'> & {
  states: { name: string }[]
  edges: { from: string; to: string }[]
}

export interface Place {
  /** In steps of a half. */
  column: number
  /** The main road is the lower row. Detours and other endings stand above it. */
  onRoad: boolean
}

export function successors({ edges }: Table, name: string): string[] {
  return [
    ...new Set(edges.filter(({ from, to }) => from === name && to !== name).map(({ to }) => to)),
  ]
}

export function predecessors({ edges }: Table, name: string): string[] {
  return [
    ...new Set(
      edges.filter(({ from, to }) => to === name && from !== name).map(({ from }) => from),
    ),
  ]
}

/** The longest way from the start to the first ending in the table, without its detours. */
function mainRoad(table: Table): string[] {
  const next = new Map(table.states.map(({ name }) => [name, successors(table, name)]))
  const leads = (from: string, to: string): boolean => next.get(from)?.includes(to) ?? false
  const goal = table.states.find(({ name }) => next.get(name)?.length === 0)?.name

  let longest = [table.start]
  const explore = (name: string, before: string[]): void => {
    const path = [...before, name]
    if ((goal === undefined || name === goal) && path.length > longest.length) longest = path
    for (const to of next.get(name) ?? []) if (!path.includes(to)) explore(to, path)
  }
  explore(table.start, [])

  const road: string[] = []
  for (const [index, name] of longest.entries()) {
    const [previous, following] = [road.at(-1), longest[index + 1]]
    const avoidable =
      previous !== undefined && following !== undefined && leads(previous, following)
    const isDetour = avoidable && road.some((earlier) => leads(name, earlier))
    if (!isDetour) road.push(name)
  }
  return road
}

/** Puts every state in one of two rows. */
export function arrange(table: Table): Map<string, Place> {
  const road = mainRoad(table)
  const places = new Map(road.map((name, column) => [name, { column, onRoad: true }]))

  const wantedColumn = (name: string): number => {
    const onward = successors(table, name)
    const neighbours = [...onward, ...predecessors(table, name)]
    const columns = neighbours.map((other) => road.indexOf(other)).filter((column) => column >= 0)
    if (columns.length === 0) return road.length - 1
    if (onward.length === 0) return Math.max(...columns) + 1
    // A way out to the end would pull a detour away from the states that it serves.
    const served = columns.filter((column) => column < road.length - 1)
    const span = served.length > 0 ? served : columns
    return (Math.min(...span) + Math.max(...span)) / 2
  }

  // Endings come last, since a view may add one when a run gets there, and it must displace nothing.
  const isEnding = (name: string): number => Number(successors(table, name).length === 0)
  const others = table.states.map(({ name }) => name).filter((name) => !places.has(name))
  const taken: number[] = []
  for (const name of others.toSorted((a, b) => isEnding(a) - isEnding(b))) {
    let column = wantedColumn(name)
    while (taken.some((other) => Math.abs(other - column) < 1)) column += 0.5
    places.set(name, { column, onRoad: false })
    taken.push(column)
  }
  return places
}
