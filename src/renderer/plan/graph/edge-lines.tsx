import { memo, type ReactNode } from 'react'
import { cx } from '../../ui/cx.ts'
import { useSteady } from '../use-steady.ts'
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
  const cut = useSteady(([from, to]: [string, string]) => onCut?.(from, to))
  return edges
    .toSorted((a, b) => rank(a) - rank(b))
    .map((edge) => {
      const [from, to] = [layout.cards.get(edge.from), layout.cards.get(edge.to)]
      if (!from || !to) return null
      const { path, middle } = route(layout, from, to)
      const { key, ...rest } = edge
      const cuttable = onCut && (edge.kind === 'declared' || edge.kind === 'implied')
      return (
        <EdgeLine
          key={key}
          {...rest}
          {...middle}
          path={path}
          lit={touches(edge)}
          faded={selected !== null && !touches(edge)}
          onCut={cuttable ? cut : undefined}
        />
      )
    })
}

interface EdgeLineProps extends Omit<Edge, 'key'> {
  path: string
  /** The middle of the line. */
  x: number
  y: number
  lit: boolean
  faded: boolean
  onCut: ((ends: [string, string]) => void) | undefined
}

/** It takes only plain values, so that a key typed in a task draws none of hundreds of lines again. */
const EdgeLine = memo(function EdgeLine(props: EdgeLineProps): ReactNode {
  const { from, to, kind, path, x, y, lit, faded, onCut } = props
  return (
    <g
      data-edge={`${from} ${to}`}
      data-kind={kind}
      className={cx('group', faded && 'opacity-40 hover:opacity-100')}
    >
      <Line path={path} look={props} lit={lit} />
      {onCut && (
        <>
          <path d={path} fill="none" stroke="transparent" strokeWidth={10} />
          <g
            data-cut
            transform={`translate(${x} ${y})`}
            className={cx('cursor-pointer', !lit && 'invisible group-hover:visible')}
            onClick={() => onCut([from, to])}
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
