import type { ReactNode } from 'react'
import { visible } from '../../shared/visible.ts'

/** One of the app's own messages, which put commands between backticks. Nothing else is markup. */
export function Sentence({ text }: { text: string }): ReactNode {
  return visible(text)
    .split(/`([^`\n]+)`/)
    .map((part, index) =>
      index % 2 ? (
        <code key={index} className="text-[0.95em]">
          {part}
        </code>
      ) : (
        part
      ),
    )
}
