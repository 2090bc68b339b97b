import { memo, type ReactNode } from 'react'
import { visible } from '../../../shared/visible.ts'
import { cx } from '../../ui/cx.ts'
import { LegendList } from './legend.tsx'
import { GUTTER, LINE, type Entry, type OverviewLayout } from './overview-layout.ts'
import type { Scene } from './scene.ts'
import { nearSight } from './use-viewport.ts'

interface OverviewProps {
  scene: Scene
  layout: OverviewLayout
}

const LINKED = 'bg-accent/20'

/** The whole plan as a list by wave. In place of lines, the selected task's neighbours are shaded. */
export function Overview({ scene, layout }: OverviewProps): ReactNode {
  const { graph, viewport, selected, current } = scene
  const node = graph.nodes.get(selected ?? '')
  const linked = new Set(node && [...node.dependencies, ...node.dependents].map(({ id }) => id))
  const inSight = ({ x }: { x: number }): boolean => nearSight(x, x, viewport.left, viewport.width)
  return (
    <div
      className="relative min-h-full min-w-full bg-bg text-sm"
      style={{ width: layout.width, height: layout.height }}
    >
      {layout.bands.filter(inSight).map((band) => (
        <Band key={`${band.wave} ${band.x}`} {...band} />
      ))}
      {[...layout.cards.values()]
        .filter((entry) => entry.task.id === current || inSight(entry))
        .map((entry) => (
          <TaskLine
            key={entry.task.id}
            scene={scene}
            entry={entry}
            linked={linked.has(entry.task.id)}
          />
        ))}
    </div>
  )
}

const Band = memo(function Band({
  wave,
  x,
  y,
  width,
  height,
}: OverviewLayout['bands'][number]): ReactNode {
  return (
    <div
      aria-hidden
      className="absolute border-t bg-card text-xs text-dim tabular-nums"
      style={{ left: x, top: y, width, height }}
    >
      <span className="block pr-1 text-right leading-4.25" style={{ width: GUTTER }}>
        {wave + 1}
      </span>
    </div>
  )
})

function TaskLine({
  scene,
  entry,
  linked,
}: {
  scene: Scene
  entry: Entry
  linked: boolean
}): ReactNode {
  const { task, wave, folded, x, y, width } = entry
  const title = visible(task.title) || 'Untitled task'
  const place = { left: x, top: y, width, height: LINE }
  if (entry.removed) {
    return (
      <s
        title={`Removed: ${title}`}
        className="absolute truncate px-1 leading-4.5 text-waiting"
        style={place}
      >
        {folded ? '×' : title}
      </s>
    )
  }
  const { glyph, badge } = scene.decorationOf(task.id)
  const selected = task.id === scene.selected
  const critical = scene.critical.has(task.id)
  return (
    <div data-task={task.id} className="absolute" style={place}>
      <button
        type="button"
        aria-pressed={selected}
        title={title}
        className={cx(
          'flex size-full scroll-mx-12 items-center gap-1 rounded-sm text-left -outline-offset-1 select-none',
          folded ? 'justify-center' : 'px-1',
          selected && 'ring-[1.5px] ring-accent ring-inset',
          linked ? LINKED : 'hover:bg-line/60',
          critical && !linked && 'text-accent',
        )}
        {...scene.controlsOf(entry)}
      >
        {(glyph || folded) && (
          <span aria-hidden className="flex shrink-0">
            {glyph ?? <span className="size-2 rounded-xs bg-edge" />}
          </span>
        )}
        <span className={folded ? 'sr-only' : 'truncate'}>{title}</span>
        <span className="sr-only">
          , wave {wave + 1}
          {critical && ', on the critical path'}, {badge}
        </span>
      </button>
    </div>
  )
}

export function OverviewLegend({ scene, layout }: OverviewProps): ReactNode {
  const folded = [...layout.cards.values()].filter((entry) => entry.folded).length
  return (
    <LegendList>
      <li>Numbered by wave</li>
      {scene.critical.size > 0 && <li className="text-accent">critical path</li>}
      {folded > 0 && <li>{folded} folded to a mark</li>}
      {scene.selected !== null && (
        <li className="flex items-center gap-1.5">
          <span className={cx('h-3 w-4.5 rounded-sm', LINKED)} />
          linked to the selected task
        </li>
      )}
    </LegendList>
  )
}
