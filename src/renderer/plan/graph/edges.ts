import type { PlanDiff } from '../../../shared/plan/compare.ts'
import type { PlanGraph } from '../../../shared/plan/graph.ts'
import { sharedFiles } from '../../../shared/plan/shared-files.ts'
import type { Card, Layout } from './layout.ts'

/** Past this many, lines hide more than they show, so only those that matter now are drawn. */
const MOST_DRAWN = 150

export interface Edge {
  key: string
  from: string
  to: string
  kind: 'declared' | 'implied' | 'shared' | 'removed'
  critical: boolean
  added: boolean
}

const keyOf = (from: string, to: string): string => `${from}\n${to}`

export function edgesOf(
  graph: PlanGraph,
  selected: string | null,
  diff?: PlanDiff,
): { edges: Edge[]; thinned: boolean } {
  const nodes = [...graph.nodes.values()]
  const shared = sharedFiles(graph).filter(
    ({ first, second }) => !second.dependencies.includes(first),
  )
  const thinned =
    nodes.reduce((sum, node) => sum + node.dependencies.length, shared.length) > MOST_DRAWN
  const beforeOnPath = new Map(graph.criticalPath.map((id, at) => [id, graph.criticalPath[at - 1]]))
  const added = new Set(
    diff?.dependenciesAdded.slice(0, MOST_DRAWN).map(({ from, to }) => keyOf(from, to)),
  )

  const edges: Edge[] = []
  function add(from: string, to: string, kind: () => Edge['kind']): void {
    const critical = beforeOnPath.get(to) === from
    const isAdded = added.size > 0 && added.has(keyOf(from, to))
    if (thinned && !critical && !isAdded && from !== selected && to !== selected) return
    edges.push({ key: keyOf(from, to), from, to, kind: kind(), critical, added: isAdded })
  }
  for (const { id, task, dependencies } of nodes) {
    for (const from of dependencies)
      add(from.id, id, () => (task.dependsOn.includes(from.id) ? 'declared' : 'implied'))
  }
  for (const { first, second } of shared) add(first.id, second.id, () => 'shared')
  for (const { from, to } of diff?.dependenciesRemoved.slice(0, MOST_DRAWN) ?? []) {
    edges.push({
      key: `${keyOf(from, to)}\nremoved`,
      from,
      to,
      kind: 'removed',
      critical: false,
      added: false,
    })
  }
  return { edges, thinned }
}

export interface Route {
  path: string
  /** A point on the line and between two columns. */
  middle: { x: number; y: number }
}

export function curve(x1: number, y1: number, x2: number, y2: number): string {
  const bend = Math.max(18, Math.abs(x2 - x1) / 2)
  return `C${x1 + bend} ${y1} ${x2 - bend} ${y2} ${x2} ${y2}`
}

/** A line that skips a wave passes between its cards, so that it never seems to join one of them. */
export function route(layout: Layout, from: Card, to: Card): Route {
  const { cardWidth, cardHeight, rowGap, columnStep, columns } = layout
  const endY = to.y + cardHeight / 2
  let x = from.x + cardWidth
  let y = from.y + cardHeight / 2
  let path = `M${x} ${y}`
  if (to.column === from.column) {
    return {
      path: `${path}C${x + 24} ${y} ${x + 24} ${endY} ${x} ${endY}`,
      middle: { x: x + 18, y: (y + endY) / 2 },
    }
  }
  for (let column = from.column + 1; column < to.column; column++) {
    const wish = y + (endY - y) / (to.column - column + 1)
    const inTheWay = columns[column]?.find(
      (card) => Math.abs(card.y + cardHeight / 2 - wish) < (cardHeight + rowGap) / 2,
    )
    const above = inTheWay && inTheWay.y > 0 && wish < inTheWay.y + cardHeight / 2
    const lane = !inTheWay
      ? wish
      : above
        ? inTheWay.y - rowGap / 2
        : inTheWay.y + cardHeight + rowGap / 2
    path += `${curve(x, y, x + columnStep - cardWidth, lane)}h${cardWidth}`
    x += columnStep
    y = lane
  }
  return { path: path + curve(x, y, to.x, endY), middle: { x: (x + to.x) / 2, y: (y + endY) / 2 } }
}
