import type { PlanDiff } from '../../../shared/plan/compare.ts'
import type { PlanGraph } from '../../../shared/plan/graph.ts'
import { MARGIN, type Arrangement, type Card } from './layout.ts'

export const LINE = 18
const TOP = 8
const COLUMN_GAP = 6
/** From one column to the next. */
const COLUMN_STEP = { min: 160, easy: 260, max: 360 }
/** Holds the wave's number. */
export const GUTTER = 24
const FOLDED_WIDTH = 16
const FOLDED_IN_A_LINE = Math.floor((COLUMN_STEP.min - COLUMN_GAP - GUTTER) / FOLDED_WIDTH)

export interface Entry extends Card {
  wave: number
  width: number
  /** Shown as a mark, without its title. */
  folded: boolean
}

/** The part of a wave that is in one column. */
interface Band {
  wave: number
  x: number
  y: number
  width: number
  height: number
}

export interface OverviewLayout extends Arrangement<Entry> {
  bands: Band[]
}

const linesOf = (tasks: number, named: number): number =>
  named + Math.ceil((tasks - named) / FOLDED_IN_A_LINE)

/** How many tasks of each wave keep their titles: one, and then one more in turn while lines are left. */
function foldWaves(sizes: readonly number[], room: number): number[] {
  const named = sizes.map(() => 1)
  let left = room - sizes.reduce((sum, tasks) => sum + linesOf(tasks, 1), 0)
  // A plan that must scroll anyway may as well show every title.
  if (left < 0) return [...sizes]
  for (let next = 2; named.includes(next - 1); next++) {
    for (const [wave, tasks] of sizes.entries()) {
      const cost = linesOf(tasks, next) - linesOf(tasks, next - 1)
      if (named[wave] !== next - 1 || next > tasks || cost > left) continue
      named[wave] = next
      left -= cost
    }
  }
  return named
}

/**
 * A line for each task, wave after wave, in columns like a newspaper's. Text never shrinks: where
 * the room is short, the least urgent tasks of the longest waves are folded.
 */
export function layOutOverview(
  graph: PlanGraph,
  removed: PlanDiff['removed'],
  room: { width: number; height: number },
): OverviewLayout {
  const critical = new Set(graph.criticalPath)
  const urgentFirst = graph.byPriority.toSorted(
    (a, b) => Number(critical.has(b.id)) - Number(critical.has(a.id)),
  )
  const byWave = Map.groupBy(
    [
      ...urgentFirst.map(({ task, wave }) => ({ task, wave, removed: false })),
      ...removed.map(({ task, wave }) => ({
        task,
        wave: Math.min(wave, graph.waves.length - 1),
        removed: true,
      })),
    ],
    ({ wave }) => wave,
  )
  const waves = graph.waves.map((_, wave) => byWave.get(wave) ?? [])
  const sizes = waves.map(({ length }) => length)

  const across = room.width - 2 * MARGIN + COLUMN_GAP
  const columnsOf = (step: number): number => Math.max(1, Math.floor(across / step))
  const mostRows = Math.max(1, Math.floor((room.height - TOP) / LINE))
  const titled = foldWaves(sizes, mostRows * columnsOf(COLUMN_STEP.min))
  const lines = sizes.reduce((sum, tasks, wave) => sum + linesOf(tasks, titled[wave] ?? tasks), 0)
  const count = Math.max(columnsOf(COLUMN_STEP.easy), Math.ceil(lines / mostRows))
  const rows = Math.ceil(lines / count)
  const step = Math.min(COLUMN_STEP.max, Math.max(COLUMN_STEP.min, Math.floor(across / count)))

  const bands: Band[] = []
  const columns: Entry[][] = []
  let line = -1
  for (const [wave, tasks] of waves.entries()) {
    const named = titled[wave] ?? tasks.length
    for (const [at, task] of tasks.entries()) {
      const folded = at >= named
      const place = folded ? (at - named) % FOLDED_IN_A_LINE : 0
      if (place === 0) line++
      const column = Math.floor(line / rows)
      const [x, y] = [MARGIN + column * step, TOP + (line % rows) * LINE]
      const band = bands.at(-1)
      if (band?.wave === wave && band.x === x) band.height = y + LINE - band.y
      else bands.push({ wave, x, y, width: step - COLUMN_GAP, height: LINE })
      const entries = (columns[column] ??= [])
      entries.push({
        ...task,
        folded,
        column,
        x: x + GUTTER + place * FOLDED_WIDTH,
        y,
        width: folded ? FOLDED_WIDTH : step - COLUMN_GAP - GUTTER,
      })
    }
  }
  return {
    cards: new Map(columns.flat().map((entry) => [entry.task.id, entry])),
    columns,
    bands,
    width: 2 * MARGIN + columns.length * step - COLUMN_GAP,
    height: TOP + rows * LINE,
  }
}
