import { useMemo, type ReactNode } from 'react'
import { partsOf, type Tag } from '../../shared/agent-message.ts'
import { Markdown } from '../ui/markdown.tsx'

const CAPTIONS: Record<Tag, string> = { question: 'Question', unfinished: 'Not finished' }

/** What an agent wrote, with each of its blocks set off in place of the tags. */
export function Message({ text }: { text: string }): ReactNode {
  const parts = useMemo(() => partsOf(text), [text])
  return (
    <div className="flex flex-col gap-2">
      {parts.map((part, index) => (
        <div key={index} className={part.tag ? 'border-l-2 border-waiting pl-2.5' : undefined}>
          {part.tag && <p className="caption">{CAPTIONS[part.tag]}</p>}
          <Markdown text={part.text} />
        </div>
      ))}
    </div>
  )
}
