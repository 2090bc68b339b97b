import { useId, useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import type { MachineView } from '../../shared/views/machine.ts'
import { count } from '../../shared/wording.ts'
import { cx } from '../ui/cx.ts'
import { draw, NODE_HEIGHT } from './draw.ts'

const TONES: Record<MachineView['tone'], string> = {
  active: 'text-running',
  waiting: 'text-waiting',
  done: 'text-done',
  broken: 'text-failed',
  stopped: 'text-dim',
}

/** `awaitWave` and `NEEDS_HUMAN` in words. */
function inWords(state: string): string {
  return state
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_-]/g, ' ')
    .toLowerCase()
}

interface StateGraphProps {
  machine: MachineView
  label?: string
}

/** Any machine's table, with the current state, the edges taken and the visits to each state. */
export function StateGraph({ machine, label = 'States' }: StateGraphProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null)
  const [available, setAvailable] = useState(0)
  const arrow = useId()
  useLayoutEffect(() => {
    const element = frame.current
    if (!element) return
    const observer = new ResizeObserver(() => setAvailable(element.clientWidth))
    setAvailable(element.clientWidth)
    observer.observe(element)
    return () => observer.disconnect()
  }, [])
  const { width, height, nodeWidth, nodes, lines } = draw(machine, available)

  return (
    <div ref={frame}>
      <svg
        role="img"
        aria-label={`${label}: now at ${inWords(machine.current)}, ${machine.tone}`}
        viewBox={`0 0 ${width} ${height}`}
        width={width}
        height={height}
        className="-ml-0.5 max-w-full select-none"
      >
        <marker
          id={arrow}
          markerUnits="userSpaceOnUse"
          markerWidth={6}
          markerHeight={6}
          refX={5}
          refY={3}
          orient="auto"
        >
          <path d="M0 0l6 3-6 3z" fill="context-stroke" />
        </marker>
        {lines.map(({ from, to, labels, taken, path }) => (
          <g key={`${from} ${to}`} fill="none" data-taken={taken}>
            <title>{`${inWords(from)} → ${inWords(to)} (${labels.join(', ')}), taken ${count(taken, 'time')}`}</title>
            <path d={path} stroke="transparent" strokeWidth={8} />
            <path
              d={path}
              className={taken > 0 ? 'stroke-dim' : 'stroke-edge'}
              strokeWidth={1.2}
              strokeDasharray={taken > 0 ? undefined : '3 3'}
              strokeLinejoin="round"
              markerEnd={`url(#${arrow})`}
            />
          </g>
        ))}
        {nodes.map(({ name, visits, x, y }) => {
          const current = name === machine.current
          return (
            <g
              key={name}
              data-state={name}
              className={cx(current ? TONES[machine.tone] : visits === 0 && 'text-dim')}
            >
              <rect
                x={x - nodeWidth / 2}
                y={y}
                width={nodeWidth}
                height={NODE_HEIGHT}
                rx={NODE_HEIGHT / 2}
                strokeWidth={current ? 1.5 : 1}
                className={cx(
                  current ? 'stroke-current' : 'stroke-line',
                  current || visits > 0 ? 'fill-card' : 'fill-bg',
                )}
              />
              <text
                x={x}
                y={y + NODE_HEIGHT / 2}
                textAnchor="middle"
                dominantBaseline="central"
                className="fill-current text-xs font-medium"
              >
                {inWords(name)}
                {visits > 1 && ` ×${visits}`}
              </text>
            </g>
          )
        })}
      </svg>
    </div>
  )
}
