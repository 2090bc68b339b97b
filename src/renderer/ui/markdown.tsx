import { memo, type ReactNode } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { visible } from '../../shared/visible.ts'
import { cx } from './cx.ts'
import { ExternalLink } from './external-link.tsx'
import { isPlainSentence } from './plain-sentence.ts'

/** Parsing more than this would hold up the window, so it is shown as it was written. */
const MOST_PARSED = 60_000

const plugins = [remarkGfm]

const components: Components = {
  a: ({ href, children }) => <ExternalLink href={href}>{children}</ExternalLink>,
  // Loading an image would tell its host that the text was read, and what its address encodes.
  img: ({ src, alt }) => <ExternalLink href={src}>[image{alt ? `: ${alt}` : ''}]</ExternalLink>,
  input: ({ checked }) => <span className="font-mono text-dim">{checked ? '[x]' : '[ ]'}</span>,
}

/** Text from a spec or an agent. HTML in it stays text, and no image loads. */
export const Markdown = memo(function Markdown(props: {
  text: string
  className?: string
}): ReactNode {
  const text = visible(props.text)
  return (
    <div className={cx('markdown', props.className)}>
      {text.length > MOST_PARSED ? (
        <p className="whitespace-pre-wrap">{text}</p>
      ) : isPlainSentence(text) ? (
        // Most of what an agent says between its tools. Setting up the parser costs more than the row.
        <p>{text}</p>
      ) : (
        <ReactMarkdown remarkPlugins={plugins} components={components}>
          {text}
        </ReactMarkdown>
      )}
    </div>
  )
})
