import type { ReactNode } from 'react'
import { cx } from '../../ui/cx.ts'
import { route, type Edge } from './edges.ts'
import type { Layout } from './layout.ts'

const DASHES: Record<Edge['kind'], string | undefined> = {
  declared: undefined,
  implied: '5 4',
  shared: '0.1 5',
  removed: '3 4',
}

type Look = Pick<Edge, 'kind'> & Partial<Pick<Edge, 'critical' | 'added'>>

export function Line({ path, look, lit }: { path: string; look: Look; lit?: boolean }): ReactNode {
  const { kind, critical, added } = look
  const plain = lit ? 'stroke-text' : kind === 'shared' ? 'stroke-dim' : 'stroke-edge'
  const colour =
    kind === 'removed'
      ? 'stroke-waiting'
      : added
        ? 'stroke-done'
        : critical
          ? 'stroke-accent'
          : plain
  return (
    <path
      d={path}
      fill="none"
      className={colour}
      strokeWidth={critical || kind === 'shared' ? 2 : lit || added || kind === 'removed' ? 1.5 : 1}
      strokeDasharray={DASHES[kind]}
      strokeLinecap="round"
    />
  )
}

interface EdgeLinesProps {
  layout: Layout
  edges: Edge[]
  selected: string | null
  /** Present while editing. */
  onCut?: (from: string, to: string) => void
}

/** For the eye and the mouse. The panel of the selected task lists the same for the keyboard. */
export function EdgeLines({ layout, edges, selected, onCut }: EdgeLinesProps): ReactNode {
  const touches = (edge: Edge): boolean => edge.from === selected || edge.to === selected
  const rank = (edge: Edge): number => 2 * Number(touches(edge)) + Number(edge.critical)
  return edges
    .toSorted((a, b) => rank(a) - rank(b))
    .map((edge) => {
      const [from, to] = [layout.cards.get(edge.from), layout.cards.get(edge.to)]
      if (!from || !to) return null
      const { path, middle } = route(layout, from, to)
      const cuttable = onCut && (edge.kind === 'declared' || edge.kind === 'implied')
      return (
        <g
          key={edge.key}
          data-edge={`${edge.from} ${edge.to}`}
          data-kind={edge.kind}
          className={cx(
            'group',
            selected !== null && !touches(edge) && 'opacity-40 hover:opacity-100',
          )}
        >
          <Line path={path} look={edge} lit={touches(edge)} />
          {cuttable && (
            <>
              <path d={path} fill="none" stroke="transparent" strokeWidth={10} />
              <g
                data-cut
                transform={`translate(${middle.x} ${middle.y})`}
                className={cx('cursor-pointer', !touches(edge) && 'invisible group-hover:visible')}
                onClick={() => onCut(edge.from, edge.to)}
              >
                <title>Cut this dependency</title>
                <circle r={8} className="fill-card stroke-dim hover:stroke-failed" />
                <path d="M-3-3l6 6m0-6l-6 6" className="pointer-events-none stroke-text" />
              </g>
            </>
          )}
        </g>
      )
    })
}
