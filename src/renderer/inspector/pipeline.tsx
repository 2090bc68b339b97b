import { useState, type ReactNode } from 'react'
import type { MachineView } from '../../shared/views/machine.ts'
import { StateGraph } from '../machine/state-graph.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Glyph, type GlyphName } from '../ui/status.tsx'
import { stepsOf, type Step } from './steps.ts'

const LOOKS: Record<Step['standing'], { glyph: GlyphName | null; word: string; tone: string }> = {
  passed: { glyph: 'done', word: 'passed', tone: 'text-done' },
  done: { glyph: 'done', word: 'passed', tone: 'text-done' },
  failed: { glyph: 'failed', word: 'failed', tone: 'text-failed' },
  broken: { glyph: 'failed', word: 'failed', tone: 'text-failed' },
  active: { glyph: 'running', word: 'now', tone: 'text-running' },
  waiting: { glyph: 'limited', word: 'waiting', tone: 'text-waiting' },
  stopped: { glyph: 'skipped', word: 'stopped', tone: 'text-dim' },
  ahead: { glyph: null, word: 'to come', tone: 'text-dim' },
}

/** The task's own machine on one line. A click draws its whole table. */
export function Pipeline({ machine, title }: { machine: MachineView; title: string }): ReactNode {
  const [open, setOpen] = useState(false)
  return (
    <>
      <button
        type="button"
        aria-haspopup="dialog"
        title="Show the pipeline as a graph"
        className="-mx-1.5 mt-2 flex flex-wrap items-center gap-x-1 rounded px-1.5 py-1 text-xs hover:bg-line/40"
        onClick={() => setOpen(true)}
      >
        <span className="sr-only">Pipeline:</span>
        {stepsOf(machine).map(({ name, visits, standing }, index, { length }) => {
          const { glyph, word, tone } = LOOKS[standing]
          // A repair sends the task through every check again, so one count says it all.
          const isCounted = visits > 1 && (name === 'repair' || standing === 'failed')
          return (
            <span key={name} className={`flex items-center gap-0.5 ${tone}`}>
              {glyph && <Glyph name={glyph} className="scale-85" />}
              {name}
              {isCounted && ` ×${visits}`}
              <span className="sr-only"> {word},</span>
              {index < length - 1 && (
                <span aria-hidden className="ml-0.5 text-dim">
                  ›
                </span>
              )}
            </span>
          )
        })}
      </button>
      {open && (
        <Dialog title={`Pipeline of ${title}`} size="lg" onClose={() => setOpen(false)}>
          <StateGraph machine={machine} label="The task’s states" />
        </Dialog>
      )}
    </>
  )
}
