import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import type { PlanDiff } from '../../../shared/plan/compare.ts'
import { buildGraph } from '../../../shared/plan/graph.ts'
import type { Plan } from '../../../shared/plan/schema.ts'
import { count } from '../../../shared/wording.ts'
import { Connector } from './connector.tsx'
import { EdgeLines } from './edge-lines.tsx'
import { edgesOf } from './edges.ts'
import { layOut, MARGIN, neighbour, type Card } from './layout.ts'
import { Legend } from './legend.tsx'
import { Minimap } from './minimap.tsx'
import { RemovedCard, TaskCard, type Decoration } from './task-card.tsx'
import { SCROLL_STEP, useViewport } from './use-viewport.ts'
import { ZoomControls } from './zoom-controls.tsx'

const HEADING_HEIGHT = 34
const MOST_WITHOUT_MAP = 12

export interface GraphEditing {
  connect: (from: string, to: string) => void
  cut: (from: string, to: string) => void
  remove: (taskId: string) => void
}

interface PlanGraphProps {
  plan: Pick<Plan, 'tasks'>
  /** The run's agent, for tasks that name none. */
  agent: string
  selected: string | null
  onSelect: (taskId: string | null) => void
  decorate?: (taskId: string) => Decoration | undefined
  /** Draws the tasks and dependencies that were added or removed. */
  diff?: PlanDiff
  editing?: GraphEditing
}

/** A plan's tasks by wave. It fills the height left in a flex column, and renders what is in sight. */
export function PlanGraph(props: PlanGraphProps): ReactNode {
  const { plan, agent, onSelect, decorate, diff, editing } = props
  const scroller = useRef<HTMLDivElement>(null)
  const tabStop = useRef<HTMLButtonElement>(null)
  const viewport = useViewport(scroller)
  const { width, short } = viewport
  const [zoom, setZoom] = useState(1)
  const [visited, setVisited] = useState('')

  const graph = useMemo(() => buildGraph({ tasks: plan.tasks }), [plan.tasks])
  const selected = graph.nodes.get(props.selected ?? '')?.id ?? null
  const layout = useMemo(
    () => layOut(graph, diff?.removed ?? [], { width, short }),
    [graph, diff, width, short],
  )
  const { edges, thinned } = useMemo(() => edgesOf(graph, selected, diff), [graph, selected, diff])
  const critical = new Set(graph.criticalPath.length > 1 ? graph.criticalPath : [])
  const current = selected ?? graph.nodes.get(visited)?.id ?? graph.waves[0]?.[0]
  const selectedWave = graph.nodes.get(selected ?? '')?.wave

  useEffect(() => {
    if (selectedWave === undefined) return
    if (scroller.current?.contains(document.activeElement))
      tabStop.current?.focus({ preventScroll: true })
    tabStop.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  }, [selected, selectedWave])

  function onKeyDown(event: KeyboardEvent, card: Card): void {
    const next = neighbour(layout, card, event.key)
    if (next) onSelect(next.task.id)
    else if (event.key === 'Escape') onSelect(null)
    else if (editing && (event.key === 'Delete' || event.key === 'Backspace')) {
      // The card is about to go, and the focus must not go with it.
      scroller.current?.focus()
      editing.remove(card.task.id)
    } else if (!event.key.startsWith('Arrow')) return
    event.preventDefault()
  }

  const near = (at: number, start: number, length: number): boolean =>
    at * zoom > start - 2 * SCROLL_STEP && at * zoom < start + length + 2 * SCROLL_STEP
  const columnInSight = (column: number): boolean =>
    near(column * layout.columnStep, viewport.left, viewport.width)
  const inSight = ({ task, column, y }: Card): boolean =>
    task.id === current || (columnInSight(column) && near(y, viewport.top, viewport.height))
  const fit = Math.min(
    viewport.width / layout.width,
    (viewport.height - HEADING_HEIGHT) / layout.height,
  )
  const drawnWidth = layout.width * zoom
  const hint = editing
    ? 'Drag from a dot to add a dependency.'
    : thinned
      ? 'Select a task to see all of its lines.'
      : undefined

  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <div
        ref={scroller}
        role="group"
        aria-label="Tasks by wave"
        tabIndex={-1}
        className="relative min-h-0 flex-1 overflow-auto bg-[radial-gradient(var(--line)_1px,transparent_1px)] bg-size-[20px_20px] bg-local outline-none"
        onClick={({ target }) =>
          target instanceof Element && !target.closest('[data-task], [data-cut]') && onSelect(null)
        }
      >
        <div
          aria-hidden
          className="sticky top-0 z-20 min-w-full bg-bg text-sm text-dim"
          style={{ width: drawnWidth, height: HEADING_HEIGHT - 4 }}
        >
          {graph.waves.map(
            (ids, wave) =>
              columnInSight(wave) && (
                <span
                  key={wave}
                  className="absolute top-2 whitespace-nowrap"
                  style={{ left: (MARGIN + wave * layout.columnStep) * zoom }}
                >
                  {zoom < 0.6 ? wave + 1 : `Wave ${wave + 1} · ${count(ids.length, 'task')}`}
                </span>
              ),
          )}
        </div>
        <div
          className="overflow-clip"
          style={{ width: drawnWidth, height: layout.height * zoom + 4, paddingTop: 4 }}
        >
          <div
            className="relative origin-top-left"
            style={{ width: layout.width, height: layout.height, scale: zoom }}
          >
            <svg aria-hidden className="absolute size-full overflow-visible">
              <EdgeLines layout={layout} edges={edges} selected={selected} onCut={editing?.cut} />
            </svg>
            {[...layout.cards.values()].filter(inSight).map((card) => {
              const { task, x, y } = card
              return (
                <div
                  key={task.id}
                  data-task={card.removed ? undefined : task.id}
                  className="absolute"
                  style={{ left: x, top: y, width: layout.cardWidth, height: layout.cardHeight }}
                >
                  {card.removed ? (
                    <RemovedCard task={task} />
                  ) : (
                    <TaskCard
                      ref={task.id === current ? tabStop : undefined}
                      tabIndex={task.id === current ? 0 : -1}
                      task={task}
                      wave={card.column}
                      agent={agent}
                      critical={critical.has(task.id)}
                      selected={task.id === selected}
                      compact={layout.compact}
                      decoration={decorate?.(task.id) ?? {}}
                      onFocus={() => setVisited(task.id)}
                      onClick={() => onSelect(task.id)}
                      onKeyDown={(event) => onKeyDown(event, card)}
                    />
                  )}
                  {editing && !card.removed && (
                    <Connector taskId={task.id} zoom={zoom} onConnect={editing.connect} />
                  )}
                </div>
              )
            })}
          </div>
        </div>
      </div>
      {layout.columns.length > MOST_WITHOUT_MAP && drawnWidth > width && (
        <Minimap
          layout={layout}
          start={viewport.left / drawnWidth}
          share={width / drawnWidth}
          onJump={(middle) => scroller.current?.scrollTo({ left: middle * drawnWidth - width / 2 })}
        />
      )}
      <div className="flex shrink-0 items-center gap-3 py-1 pr-3 pl-5">
        <Legend edges={edges} hint={hint} />
        <ZoomControls zoom={zoom} fit={fit} onChange={setZoom} />
      </div>
    </div>
  )
}
