import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import type { PlanDiff } from '../../../shared/plan/compare.ts'
import { buildGraph } from '../../../shared/plan/graph.ts'
import type { Plan } from '../../../shared/plan/schema.ts'
import { Canvas, HEADING_HEIGHT } from './canvas.tsx'
import { edgesOf } from './edges.ts'
import { layOut, neighbour, type Card } from './layout.ts'
import { Legend } from './legend.tsx'
import { Minimap } from './minimap.tsx'
import { layOutOverview } from './overview-layout.ts'
import { Overview, OverviewLegend } from './overview.tsx'
import type { CardControls, GraphEditing, Scene } from './scene.ts'
import type { Decoration } from './task-card.tsx'
import { useViewport } from './use-viewport.ts'
import { ZoomControls, type Zoom } from './zoom-controls.tsx'

const MOST_WITHOUT_MAP = 12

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
  const { width, height, short } = viewport
  const [zoom, setZoom] = useState<Zoom>(1)
  const [visited, setVisited] = useState('')

  const graph = useMemo(() => buildGraph({ tasks: plan.tasks }), [plan.tasks])
  const selected = graph.nodes.get(props.selected ?? '')?.id ?? null
  const layout = useMemo(
    () => layOut(graph, diff?.removed ?? [], { width, short }),
    [graph, diff, width, short],
  )
  const { edges, thinned } = useMemo(() => edgesOf(graph, selected, diff), [graph, selected, diff])
  const overview = useMemo(
    () => zoom === 'overview' && layOutOverview(graph, diff?.removed ?? [], { width, height }),
    [zoom, graph, diff, width, height],
  )
  const scale = zoom === 'overview' ? 1 : zoom
  const current = selected ?? graph.nodes.get(visited)?.id ?? graph.waves[0]?.[0]
  const selectedWave = graph.nodes.get(selected ?? '')?.wave

  useEffect(() => {
    if (selectedWave === undefined) return
    if (scroller.current?.contains(document.activeElement))
      tabStop.current?.focus({ preventScroll: true })
    tabStop.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  }, [selected, selectedWave, zoom])

  function onKeyDown(event: KeyboardEvent, card: Card): void {
    const next = neighbour(overview || layout, card, event.key)
    if (next) onSelect(next.task.id)
    else if (event.key === 'Escape') onSelect(null)
    else if (editing && (event.key === 'Delete' || event.key === 'Backspace')) {
      // The card is about to go, and the focus must not go with it.
      scroller.current?.focus()
      editing.remove(card.task.id)
    } else if (!event.key.startsWith('Arrow')) return
    event.preventDefault()
  }

  const controlsOf = (card: Card): CardControls => ({
    ref: card.task.id === current ? tabStop : undefined,
    tabIndex: card.task.id === current ? 0 : -1,
    onFocus: () => setVisited(card.task.id),
    onClick: () => onSelect(card.task.id),
    onKeyDown: (event) => onKeyDown(event, card),
  })
  const scene: Scene = {
    graph,
    viewport,
    selected,
    current,
    critical: new Set(graph.criticalPath.length > 1 ? graph.criticalPath : []),
    decorationOf: (id) => decorate?.(id) ?? {},
    controlsOf,
  }
  const fit = Math.min(width / layout.width, (height - HEADING_HEIGHT) / layout.height)
  const drawnWidth = layout.width * scale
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
        {overview ? (
          <Overview scene={scene} layout={overview} />
        ) : (
          <Canvas
            scene={scene}
            layout={layout}
            edges={edges}
            zoom={scale}
            agent={agent}
            editing={editing}
          />
        )}
      </div>
      {!overview && layout.columns.length > MOST_WITHOUT_MAP && drawnWidth > width && (
        <Minimap
          layout={layout}
          start={viewport.left / drawnWidth}
          share={width / drawnWidth}
          onJump={(middle) => scroller.current?.scrollTo({ left: middle * drawnWidth - width / 2 })}
        />
      )}
      <div className="flex shrink-0 items-center gap-3 py-1 pr-3 pl-5">
        {overview ? (
          <OverviewLegend scene={scene} layout={overview} />
        ) : (
          <Legend edges={edges} hint={hint} />
        )}
        <ZoomControls zoom={zoom} fit={fit} onChange={setZoom} />
      </div>
    </div>
  )
}
