import type { ReactNode } from 'react'
import type { PreflightFinding } from '../../shared/views/repository.ts'
import { cx } from './cx.ts'
import { Sentence } from './sentence.tsx'
import { Glyph } from './status.tsx'

const GLYPHS = { error: 'failed', warning: 'warning', ok: 'done', info: 'info' } as const
const ORDER = Object.keys(GLYPHS)

/** The gravest first. */
export function Findings({ findings }: { findings: PreflightFinding[] }): ReactNode {
  const sorted = findings.toSorted((a, b) => ORDER.indexOf(a.level) - ORDER.indexOf(b.level))
  return (
    <ul className="flex flex-col gap-1.5">
      {sorted.map(({ level, text }, index) => (
        <li key={index} className="flex gap-2">
          <Glyph name={GLYPHS[level]} label={level} className="mt-[3px]" />
          <span
            className={cx(
              'min-w-0 text-sm whitespace-pre-wrap wrap-anywhere',
              level === 'info' && 'text-dim',
            )}
          >
            <Sentence text={text} />
          </span>
        </li>
      ))}
    </ul>
  )
}
