import type { ReactNode } from 'react'
import type { Evidence as Found } from '../../shared/views/evidence.ts'
import type { RunView } from '../../shared/views/run.ts'
import type { TaskView } from '../../shared/views/task.ts'
import { visible } from '../../shared/visible.ts'
import type { Target } from '../changes/use-navigation.ts'
import { visiblePath } from '../changes/visible-path.ts'
import { Sentence } from '../ui/sentence.tsx'
import { Glyph, type GlyphName } from '../ui/status.tsx'
import { literals, Part, Parts } from './parts.tsx'

const VERDICTS: Record<Found['criteria'][number]['verdict'], GlyphName> = {
  met: 'done',
  unmet: 'failed',
  unverified: 'warning',
}

const TESTS: Record<Found['tests'], { glyph: GlyphName; title: string }> = {
  proven: { glyph: 'done', title: 'They show the change' },
  unproven: { glyph: 'warning', title: 'They do not show the change' },
  none: { glyph: 'queued', title: 'None shows the change' },
}

type Cited = Target & { quote?: string }

interface EvidenceProps {
  run: RunView
  task: TaskView
  onShow: (target: Target) => void
  /** False until a reviewer has been asked. */
  onReadReview: (() => void) | false
}

/** What shows that the task did what it was asked to, with what stands against it first. */
export function Evidence({ run, task, onShow, onReadReview }: EvidenceProps): ReactNode {
  const { criteria, defects, doubts, accepted, untouched, reviewer } = task.evidence
  const { tests, testsReason, testFiles } = task.evidence
  const at = (place: Cited, key?: number): ReactNode => (
    <Citation key={key} place={place} onShow={task.files.includes(place.path) && onShow} />
  )
  return (
    <Parts>
      <Part title="Defects">
        {items(defects, ({ path, line, text }) => (
          <Item glyph="failed" word="defect" text={text}>
            {at({ path, line })}
          </Item>
        ))}
      </Part>
      <Part title="Accepted by hand">
        {items(accepted, (text) => (
          <Item glyph="warning" word="accepted" text={text} />
        ))}
      </Part>
      <Part title="Criteria">
        {items(criteria, ({ text, verdict, note, places }) => (
          <Item glyph={reviewer ? VERDICTS[verdict] : 'queued'} word={verdict} text={text}>
            <Note text={note} />
            {places.map(at)}
          </Item>
        ))}
        <p className="mt-2 text-sm text-dim">
          <Sentence text={describeReview(run, task)} />{' '}
          {onReadReview && (
            <button type="button" className="link" onClick={onReadReview}>
              Read the review
            </button>
          )}
        </p>
      </Part>
      <Part title="Changed tests and checks">
        {items(doubts, ({ path, text, justified }) => (
          <Item
            glyph={justified === null ? 'warning' : 'done'}
            word={justified === null ? 'in doubt' : 'called for'}
            text={text}
          >
            {justified !== null && <Note text={`The reviewer finds it called for. ${justified}`} />}
            {at({ path })}
          </Item>
        ))}
      </Part>
      <Part title="Its tests">
        {tests === 'none' && testFiles.length === 0 ? (
          <Note text={testsReason} />
        ) : (
          <Item glyph={TESTS[tests].glyph} word={tests} text={TESTS[tests].title}>
            <Note text={testsReason} />
            {testFiles.map((path, key) => at({ path }, key))}
          </Item>
        )}
      </Part>
      <Part title="Changed but not declared">{literals(task.undeclared)}</Part>
      <Part title="Declared but not changed">{literals(untouched)}</Part>
    </Parts>
  )
}

function describeReview({ settings }: RunView, { evidence, spans }: TaskView): string {
  const { reviewer, reviewFailure } = evidence
  if (reviewer) return `A model’s judgement, from ${reviewer}.`
  if (reviewFailure) return `Not reviewed: ${reviewFailure}`
  if (spans.some(({ kind, end }) => kind === 'review' && end === null))
    return 'A reviewer is reading the change.'
  return settings.verify === 'review' ? 'Not reviewed as it stands.' : 'This run has no reviewer.'
}

const items = <Entry,>(entries: Entry[], show: (entry: Entry) => ReactNode): ReactNode =>
  entries.length > 0 && (
    <ul className="flex flex-col gap-2.5">
      {entries.map((entry, index) => (
        <li key={index}>{show(entry)}</li>
      ))}
    </ul>
  )

function Item(props: {
  glyph: GlyphName
  word: string
  text: string
  children?: ReactNode
}): ReactNode {
  return (
    <div className="flex gap-1.5">
      <span title={props.word} className="flex h-lh items-center">
        <Glyph name={props.glyph} label={props.word} />
      </span>
      <div className="min-w-0 flex-1">
        <p>
          <Sentence text={props.text} />
        </p>
        {props.children}
      </div>
    </div>
  )
}

const Note = ({ text }: { text: string }): ReactNode =>
  text && (
    <p className="text-sm text-dim">
      <Sentence text={text} />
    </p>
  )

/** A file that the task left alone is not in its diff, so there is nothing to open. */
function Citation(props: { place: Cited; onShow: ((target: Target) => void) | false }): ReactNode {
  const { place, onShow } = props
  const name = visiblePath(place.path) + (place.line === undefined ? '' : `:${place.line}`)
  return (
    <div className="font-mono text-xs">
      {onShow ? (
        <button type="button" className="link min-h-6 text-left" onClick={() => onShow(place)}>
          {name}
        </button>
      ) : (
        <p className="flex min-h-6 items-center">{name}</p>
      )}
      {place.quote && (
        <p title={visible(place.quote)} className="truncate border-l-2 pl-2 text-dim">
          {visible(place.quote)}
        </p>
      )}
    </div>
  )
}
