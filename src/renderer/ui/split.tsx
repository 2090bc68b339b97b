import { useState, type ReactNode } from 'react'
import { Group, Panel, Separator, usePanelRef, type PanelProps } from 'react-resizable-panels'
import { useDraft } from '../state/use-draft.ts'

interface SplitProps {
  /** The name under which the width is remembered. */
  id: string
  /** What the side pane holds: "review panel". */
  label: string
  side: 'left' | 'right'
  /** Null leaves the whole width to the children. */
  pane: ReactNode
  /** The side pane's width at first, and its bounds, in pixels. */
  width: number
  min?: number
  max?: number
  children: ReactNode
}

const FILL = 'flex h-full min-w-0 flex-col'

/** A main area beside a pane of remembered width. Both are flex columns of the full height. */
export function Split(props: SplitProps): ReactNode {
  const { id, label, side, pane, width, min = 260, max = 760, children } = props
  const [widths, setWidths] = useDraft<Record<string, number>>(null, 'panes', {})
  const panel = usePanelRef()
  const remember = (): void => {
    // The pane has its new size only once the layout has been painted.
    requestAnimationFrame(() => {
      const size = panel.current?.getSize().inPixels
      if (size) setWidths((all) => ({ ...all, [id]: Math.round(size) }))
    })
  }

  const parts = [
    <Panel key="main" id={`${id}-main`} minSize={300} className={FILL}>
      {children}
    </Panel>,
    pane && (
      <Separator
        key="separator"
        aria-label={`Resize the ${label}`}
        className="w-px bg-line outline-none focus-visible:bg-accent data-[separator=active]:bg-accent data-[separator=hover]:bg-edge"
      />
    ),
    pane && (
      <Pane
        key="pane"
        id={`${id}-pane`}
        panelRef={panel}
        defaultSize={widths[id] ?? width}
        minSize={min}
        maxSize={max}
        groupResizeBehavior="preserve-pixel-size"
        className={`${FILL} bg-panel`}
      >
        {pane}
      </Pane>
    ),
  ]
  return (
    <Group
      className="min-h-0 flex-1"
      onLayoutChanged={(_, { isUserInteraction }) => isUserInteraction && remember()}
    >
      {side === 'right' ? parts : parts.toReversed()}
    </Group>
  )
}

/** Keeps the size that it opened with as its default, since a new default lays the group out again. */
function Pane({ defaultSize, ...rest }: PanelProps): ReactNode {
  const [opening] = useState(defaultSize)
  return <Panel defaultSize={opening} {...rest} />
}
