import type { ComponentProps } from 'react'
import type { PlanGraph } from '../../../shared/plan/graph.ts'
import type { Card } from './layout.ts'
import type { Decoration } from './task-card.tsx'
import type { Viewport } from './use-viewport.ts'

export interface GraphEditing {
  connect: (from: string, to: string) => void
  cut: (from: string, to: string) => void
  remove: (taskId: string) => void
}

export type CardControls = Pick<
  ComponentProps<'button'>,
  'ref' | 'tabIndex' | 'onFocus' | 'onClick' | 'onKeyDown'
>

/** What the canvas and the overview both draw from. */
export interface Scene {
  graph: PlanGraph
  viewport: Viewport
  selected: string | null
  /** The task that the Tab key stops at, which is rendered even out of sight. */
  current: string | undefined
  critical: ReadonlySet<string>
  decorationOf: (taskId: string) => Decoration
  controlsOf: (card: Card) => CardControls
}
