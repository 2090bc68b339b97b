import type { MachineView } from '../../shared/views/machine.ts'
import { arrange, predecessors, successors, type Place } from './arrange.ts'

export const NODE_HEIGHT = 24
const NODE_WIDTH = { least: 82, most: 92 }
const GAP = { least: 13, most: 24 }
const MARGIN = 2
const TOP = MARGIN
const ROAD = TOP + NODE_HEIGHT + 13
const BOTTOM = ROAD + NODE_HEIGHT
const LANE = 6

interface Line {
  from: string
  to: string
  labels: string[]
  taken: number
  path: string
}

interface Drawing {
  width: number
  height: number
  nodeWidth: number
  /** `x` is the centre, `y` the top. */
  nodes: { name: string; visits: number; x: number; y: number }[]
  lines: Line[]
}

type Spot = Place & { x: number }

function clamp(value: number, { least, most }: typeof GAP): number {
  return Math.min(most, Math.max(least, Math.floor(value)))
}

/** Down from the road, along a lane below it, and up again. */
function under(from: number, to: number, lane: number): string {
  const y = BOTTOM + 12 + lane * LANE
  const turn = Math.sign(to - from) * 5
  return `M${from} ${BOTTOM}V${y - 5}q0 5 ${turn} 5H${to - turn}q${turn} 0 ${turn} -5V${BOTTOM + 1}`
}

/** Between the road and the row above it. An edge with an opposite leaves the curve to that one,
 * and so does one with another state in its way. */
function betweenRows(
  from: Spot,
  to: Spot,
  half: number,
  hasOpposite: boolean,
  isClear: boolean,
): string {
  const up = from.onRoad
  const [low, high] = up ? [from, to] : [to, from]
  const [startY, endY] = up ? [ROAD, TOP + NODE_HEIGHT + 1] : [TOP + NODE_HEIGHT, ROAD - 1]
  const apart = Math.abs(high.column - low.column)
  const toward = Math.sign(high.x - low.x)
  if (apart === 0) return `M${low.x + (hasOpposite ? (up ? -8 : 8) : 0)} ${startY}V${endY}`

  if (isClear && (up || !hasOpposite)) {
    const side = high.x - toward * (half + 1)
    const foot = apart < 1 ? side - toward * 26 : low.x + toward * (half - 18)
    const level = TOP + NODE_HEIGHT / 2
    // The arrowhead takes its direction from the straight part, so that is never left empty.
    const bend = apart > 1 ? foot + toward * 26 : side - toward
    return up
      ? `M${foot} ${ROAD}Q${foot} ${level} ${bend} ${level}H${side}`
      : `M${side} ${level}H${bend}Q${foot} ${level} ${foot} ${endY}`
  }
  if (apart < 1) return `M${(low.x + high.x) / 2} ${startY}V${endY}`
  const shift = Math.sign(to.x - from.x) * 16
  return `M${from.x + shift} ${startY}V${up ? ROAD - 4 : ROAD - 9}H${to.x - shift}V${endY}`
}

/** Coordinates for a table in `available` pixels. They depend on its shape, never on the path taken. */
export function draw(machine: MachineView, available: number): Drawing {
  const places = arrange(machine)
  const columns = Math.max(...[...places.values()].map(({ column }) => column)) + 1
  const room = (available - 2 * MARGIN + GAP.least) / columns
  const nodeWidth = clamp(room - GAP.least, NODE_WIDTH)
  const pitch = nodeWidth + clamp(room - nodeWidth - 1, GAP)
  const half = nodeWidth / 2
  const spotOf = (name: string): Spot => {
    const place = places.get(name) ?? { column: 0, onRoad: true }
    return { ...place, x: MARGIN + half + place.column * pitch }
  }

  const lanes: [number, number][][] = [[]]
  const claimLane = (a: number, b: number): number => {
    const [left, right] = [Math.min(a, b), Math.max(a, b)]
    const free = lanes.findIndex((lane) => lane.every(([l, r]) => r < left || l > right))
    const lane = free < 0 ? lanes.push([]) - 1 : free
    lanes[lane]?.push([left, right])
    return lane
  }

  const route = (fromName: string, toName: string): { path: string; rare: boolean } => {
    const [from, to] = [spotOf(fromName), spotOf(toName)]
    const toward = Math.sign(to.x - from.x)
    // Most states have a way out to the same endings. Drawn all at once, they would hide the rest.
    const exit =
      successors(machine, toName).length === 0 && predecessors(machine, toName).length > 2
    if (fromName === toName) {
      const y = from.onRoad ? BOTTOM : TOP + NODE_HEIGHT
      return { path: `M${from.x + 30} ${y}c0 12 -14 12 -14 1`, rare: true }
    }
    if (from.onRoad !== to.onRoad) {
      const hasOpposite = successors(machine, toName).includes(fromName)
      const [low, high] = from.onRoad ? [from.column, to.column] : [to.column, from.column]
      const isClear = ![...places.values()].some(
        ({ column, onRoad }) => !onRoad && (column - low) * (high - column) >= 0 && column !== high,
      )
      return { path: betweenRows(from, to, half, hasOpposite, isClear), rare: exit }
    }
    if (to.column - from.column === 1) {
      const y = (from.onRoad ? ROAD : TOP) + NODE_HEIGHT / 2
      return { path: `M${from.x + half} ${y}H${to.x - half - 1}`, rare: exit && !from.onRoad }
    }
    if (!from.onRoad) {
      const y = TOP + NODE_HEIGHT
      return { path: `M${from.x} ${y}V${ROAD - 4}H${to.x}V${y + 1}`, rare: exit }
    }
    const [start, end] = [from.x + toward * 4, to.x - toward * 4]
    return { path: under(start, end, exit ? 0.5 : claimLane(start, end)), rare: exit }
  }

  const pairs = Map.groupBy(machine.edges, ({ from, to }) => JSON.stringify([from, to]))
  const lines = [...pairs.values()].flatMap((edges): Line[] => {
    const { from = '', to = '' } = edges[0] ?? {}
    const taken = edges.reduce((sum, edge) => sum + edge.taken, 0)
    const { path, rare } = route(from, to)
    return rare && taken === 0
      ? []
      : [{ from, to, taken, path, labels: edges.map(({ label }) => label) }]
  })

  // An ending with only such ways out keeps its place free until a run takes one.
  const isShown = ({ name }: { name: string }): boolean =>
    name === machine.current || lines.some(({ from, to }) => from === name || to === name)

  return {
    width: 2 * MARGIN + nodeWidth + (columns - 1) * pitch,
    height: BOTTOM + 10 + lanes.length * LANE,
    nodeWidth,
    nodes: machine.states.filter(isShown).map((state) => {
      const { x, onRoad } = spotOf(state.name)
      return { ...state, x, y: onRoad ? ROAD : TOP }
    }),
    lines,
  }
}
