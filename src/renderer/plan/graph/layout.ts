import type { PlanGraph } from '../../../shared/plan/graph.ts'
import type { PlanTask } from '../../../shared/plan/schema.ts'

export const MARGIN = 20
const COLUMN_GAP = 40
const CARD_WIDTH = { min: 160, max: 230 }
/** Past this many tasks, seeing more of them at once matters more than seeing their files. */
const MOST_IN_FULL = 24

export interface Card {
  task: PlanTask
  /** A task of the compared version that this one no longer has. */
  removed: boolean
  column: number
  x: number
  y: number
}

export interface Arrangement<Placed extends Card = Card> {
  cards: Map<string, Placed>
  /** Each from top to bottom. */
  columns: Placed[][]
  width: number
  height: number
}

export interface Layout extends Arrangement {
  compact: boolean
  cardWidth: number
  cardHeight: number
  rowGap: number
  columnStep: number
}

/** One column for each wave, with every card as level as it can be with those that it waits for. */
export function layOut(
  graph: PlanGraph,
  removed: readonly { task: PlanTask; wave: number }[],
  room: { width: number; short: boolean },
): Layout {
  const waves = graph.waves.length
  const compact = room.short || graph.nodes.size > MOST_IN_FULL
  const [cardHeight, rowGap] = compact ? [46, 16] : [92, 20]
  const fitted = Math.floor((room.width - 2 * MARGIN + COLUMN_GAP) / waves) - COLUMN_GAP
  const cardWidth = Math.max(
    graph.nodes.size > MOST_IN_FULL ? 200 : CARD_WIDTH.min,
    Math.min(CARD_WIDTH.max, fitted),
  )
  const columnStep = cardWidth + COLUMN_GAP
  const rowStep = cardHeight + rowGap
  const ghosts = Map.groupBy(removed, ({ wave }) => Math.min(wave, waves - 1))
  const rows = Math.max(
    0,
    ...graph.waves.map((ids, wave) => ids.length + (ghosts.get(wave)?.length ?? 0)),
  )

  const critical = new Set(graph.criticalPath)
  const offPath = ({ task }: { task: PlanTask }): number => Number(!critical.has(task.id))

  const cards = new Map<string, Card>()
  const columns = graph.waves.map((ids, column) => {
    const wishes = ids
      .flatMap((id) => graph.nodes.get(id) ?? [])
      .map(({ task, dependencies }) => {
        const total = dependencies.reduce((sum, { id }) => sum + (cards.get(id)?.y ?? 0), 0)
        return { task, removed: false, wish: total / (dependencies.length || 1) }
      })
      .sort((a, b) => a.wish - b.wish || offPath(a) - offPath(b))
      .concat((ghosts.get(column) ?? []).map(({ task }) => ({ task, removed: true, wish: 0 })))

    let top = 0
    return wishes.map(({ wish, ...rest }, row) => {
      // A long wave is packed from the top, or the cards of the next would be scattered out of sight.
      const lowest = (Math.min(rows, Math.max(wishes.length, 6)) - (wishes.length - row)) * rowStep
      const card = {
        ...rest,
        column,
        x: MARGIN + column * columnStep,
        y: Math.round(Math.max(top, Math.min(wish, lowest))),
      }
      top = card.y + rowStep
      cards.set(card.task.id, card)
      return card
    })
  })

  const width = 2 * MARGIN + waves * columnStep - COLUMN_GAP
  return {
    cards,
    columns,
    compact,
    cardWidth,
    cardHeight,
    rowGap,
    columnStep,
    width,
    height: rows * rowStep - rowGap / 2 + 4,
  }
}

/** The card that an arrow key leads to. */
export function neighbour({ columns }: Arrangement, from: Card, key: string): Card | undefined {
  const present = (column: number): Card[] =>
    (columns[column] ?? []).filter(({ removed }) => !removed)
  const own = present(from.column)
  const nearest = (column: number): Card | undefined =>
    present(column).sort((a, b) => Math.abs(a.y - from.y) - Math.abs(b.y - from.y))[0]
  switch (key) {
    case 'ArrowUp':
      return own[own.indexOf(from) - 1]
    case 'ArrowDown':
      return own[own.indexOf(from) + 1]
    case 'ArrowLeft':
      return nearest(from.column - 1)
    case 'ArrowRight':
      return nearest(from.column + 1)
    case 'Home':
      return nearest(0)
    case 'End':
      return nearest(columns.length - 1)
    default:
      return undefined
  }
}
