import type { ReactNode } from 'react'
import { count } from '../../../shared/wording.ts'
import { Connector } from './connector.tsx'
import { EdgeLines } from './edge-lines.tsx'
import type { Edge } from './edges.ts'
import { MARGIN, type Card, type Layout } from './layout.ts'
import type { GraphEditing, Scene } from './scene.ts'
import { RemovedCard, TaskCard } from './task-card.tsx'
import { nearSight } from './use-viewport.ts'

export const HEADING_HEIGHT = 34

interface CanvasProps {
  scene: Scene
  layout: Layout
  edges: Edge[]
  zoom: number
  agent: string
  editing: GraphEditing | undefined
}

/** Cards in a column for each wave, and the lines between them. Only what is in sight is rendered. */
export function Canvas({ scene, layout, edges, zoom, agent, editing }: CanvasProps): ReactNode {
  const { graph, viewport, selected, current, critical, decorationOf, controlsOf } = scene
  const across = (from: number, to: number): boolean =>
    nearSight(from * zoom, to * zoom, viewport.left, viewport.width)
  const columnInSight = (column: number): boolean =>
    across(column * layout.columnStep, column * layout.columnStep)
  const inSight = ({ task, column, y }: Card): boolean =>
    task.id === current ||
    (columnInSight(column) && nearSight(y * zoom, y * zoom, viewport.top, viewport.height))
  const crossesSight = ({ from, to }: Edge): boolean => {
    const ends = [from, to].map((id) => layout.cards.get(id)?.x ?? 0)
    return across(Math.min(...ends), Math.max(...ends))
  }
  const drawnWidth = layout.width * zoom
  return (
    <>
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
                {`Wave ${wave + 1} · ${count(ids.length, 'task')}`}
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
            <EdgeLines
              layout={layout}
              edges={edges.filter(crossesSight)}
              selected={selected}
              onCut={editing?.cut}
            />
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
                    task={task}
                    wave={card.column}
                    agent={agent}
                    critical={critical.has(task.id)}
                    selected={task.id === selected}
                    compact={layout.compact}
                    decoration={decorationOf(task.id)}
                    {...controlsOf(card)}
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
    </>
  )
}
