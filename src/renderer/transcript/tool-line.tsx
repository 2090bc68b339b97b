import { FileText, Globe, Pencil, Search, Wrench } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ToolKind } from '../../shared/transcript.ts'
import { visible } from '../../shared/visible.ts'
import { formatDuration } from '../format/time.ts'
import { LineCounts } from '../ui/line-counts.tsx'
import { Glyph } from '../ui/status.tsx'
import { Cut } from './cut.tsx'
import { Fold, Output, type Disclosure } from './fold.tsx'
import { toolHolds, type ToolUse } from './rows.ts'

const KINDS: Record<ToolKind, { icon: ReactNode; doing: string }> = {
  read: { icon: <FileText />, doing: 'reading' },
  search: { icon: <Search />, doing: 'searching' },
  edit: { icon: <Pencil />, doing: 'editing' },
  command: { icon: <Glyph name="done" label="passed" />, doing: 'running' },
  web: { icon: <Globe />, doing: 'fetching' },
  other: { icon: <Wrench />, doing: 'running' },
}

/** The last lines of a failure, shown without being asked for. */
const PREVIEW_LINES = 4
const PREVIEW_LENGTH = 320

interface ToolLineProps {
  use: ToolUse
  live: boolean
  disclosure: Disclosure
}

export function ToolLine({ use, live, disclosure }: ToolLineProps): ReactNode {
  const { call, result } = use
  const open = disclosure.opened.get(call.key) ?? toolHolds(use, disclosure.matchKey)
  const failure = result && !result.ok ? result.output.trimEnd() : ''
  const title = call.kind === 'other' ? `${call.name} ${call.title}` : call.title
  return (
    <>
      <Fold
        icon={iconOf(use, live)}
        title={<span className="font-mono text-sm">{visible(title)}</span>}
        aside={asideOf(use, live)}
        open={open}
        onToggle={() => disclosure.setOpen(call.key, !open)}
      >
        <Output>
          {call.kind === 'edit' && call.input ? (
            <EditLines text={call.input} />
          ) : (
            <span className="text-text">{visible(call.input || call.title)}</span>
          )}
        </Output>
        {result?.output && <Output text={result.output} />}
        {(call.truncated || result?.truncated) && <Cut />}
      </Fold>
      {failure && !open && (
        <div className="pl-5.5">
          <Output
            text={failure.slice(-PREVIEW_LENGTH).split('\n').slice(-PREVIEW_LINES).join('\n')}
          />
        </div>
      )}
    </>
  )
}

function iconOf({ call, result }: ToolUse, live: boolean): ReactNode {
  if (!result) return <Glyph name={live ? 'running' : 'skipped'} />
  return result.ok ? KINDS[call.kind].icon : <Glyph name="failed" label="failed" />
}

function asideOf({ call, result }: ToolUse, live: boolean): ReactNode {
  if (!result) return live ? KINDS[call.kind].doing : 'no result'
  if (call.kind === 'edit') return <LineCounts added={call.added} removed={call.removed} />
  const took = result.at !== undefined && call.at !== undefined ? result.at - call.at : 0
  return took >= 1000 && formatDuration(took)
}

const EDIT_TONES: Partial<Record<string, string>> = { '+': 'text-done', '-': 'text-failed' }

function EditLines({ text }: { text: string }): ReactNode {
  return visible(text)
    .split('\n')
    .map((line, index) => (
      <div key={index} className={EDIT_TONES[line.charAt(0)]}>
        {line}
      </div>
    ))
}
