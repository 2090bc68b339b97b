import type { ComponentProps, ReactNode } from 'react'
import { Line } from './edge-lines.tsx'
import type { Edge } from './edges.ts'

const ENTRIES: {
  label: string
  look: ComponentProps<typeof Line>['look']
  applies: (edge: Edge) => boolean
}[] = [
  {
    label: 'critical path',
    look: { kind: 'declared', critical: true },
    applies: (edge) => edge.critical,
  },
  {
    label: 'implied',
    look: { kind: 'implied' },
    applies: (edge) => edge.kind === 'implied',
  },
  { label: 'shared file', look: { kind: 'shared' }, applies: (edge) => edge.kind === 'shared' },
  { label: 'added', look: { kind: 'declared', added: true }, applies: (edge) => edge.added },
  { label: 'removed', look: { kind: 'removed' }, applies: (edge) => edge.kind === 'removed' },
]

export function LegendList({ children }: { children: ReactNode }): ReactNode {
  return (
    <ul
      aria-label="Legend"
      className="flex h-4.25 min-w-0 flex-1 flex-wrap items-center gap-x-3.5 overflow-hidden text-sm text-dim"
    >
      {children}
    </ul>
  )
}

export function Legend({ edges, hint }: { edges: Edge[]; hint?: string }): ReactNode {
  return (
    <LegendList>
      {ENTRIES.filter(({ applies }) => edges.some(applies)).map(({ label, look }) => (
        <li key={label} className="flex items-center gap-1.5">
          <svg aria-hidden width={18} height={4}>
            <Line path="M1 2h16" look={look} />
          </svg>
          {label}
        </li>
      ))}
      {hint && <li>{hint}</li>}
    </LegendList>
  )
}
