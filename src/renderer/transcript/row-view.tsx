import { ChevronDown, ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { Markdown } from '../ui/markdown.tsx'
import { Glyph, type GlyphName } from '../ui/status.tsx'
import { Cut } from './cut.tsx'
import { Fold, Output, type Disclosure } from './fold.tsx'
import { Message } from './message.tsx'
import { describeExploration, rowHolds, type Row } from './rows.ts'
import { ToolLine } from './tool-line.tsx'

const NOTICE_GLYPHS = { info: 'info', warning: 'warning', error: 'failed' } satisfies Record<
  string,
  GlyphName
>

interface RowViewProps {
  row: Row
  live: boolean
  disclosure: Disclosure
}

export function RowView({ row, live, disclosure }: RowViewProps): ReactNode {
  // A group shares its key with its first call, which opens on its own.
  const foldKey = `row ${row.key}`
  const open = disclosure.opened.get(foldKey) ?? rowHolds(row, disclosure.matchKey)
  const fold = {
    open,
    icon: open ? <ChevronDown /> : <ChevronRight />,
    onToggle: () => disclosure.setOpen(foldKey, !open),
  }
  switch (row.type) {
    case 'prose':
      return (
        <div className="py-1">
          <Message text={row.text} />
          {row.truncated && <Cut />}
        </div>
      )
    case 'thinking':
      return (
        <Fold {...fold} title={<span className="text-dim">Thinking</span>}>
          <Markdown text={row.text} className="pb-1 text-dim" />
          {row.truncated && <Cut />}
        </Fold>
      )
    case 'notice':
      return (
        <>
          <p className="flex gap-2 py-1 text-sm whitespace-pre-wrap text-dim wrap-anywhere">
            <Glyph name={NOTICE_GLYPHS[row.level]} label={row.level} className="mx-px mt-0.5" />
            {row.text}
          </p>
          {row.truncated && <Cut />}
        </>
      )
    case 'tool-result':
      return (
        <Fold {...fold} title={<span className="text-dim">Output of an earlier call</span>}>
          <Output text={row.output} />
          {row.truncated && <Cut />}
        </Fold>
      )
    case 'tool':
      return <ToolLine use={row.use} live={live} disclosure={disclosure} />
    case 'exploration':
      return (
        <Fold {...fold} title={describeExploration(row.uses)}>
          {row.uses.map((use) => (
            <ToolLine key={use.call.key} use={use} live={live} disclosure={disclosure} />
          ))}
        </Fold>
      )
  }
}
