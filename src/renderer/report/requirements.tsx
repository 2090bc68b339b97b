import { ChevronRight } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import {
  type Judged,
  type ReportView,
  type Spot,
  tasksOutside,
  type TracedRequirement,
  type TracedTask,
  type Verdict,
  WHOLE_SPEC,
} from '../../shared/views/report.ts'
import { visible } from '../../shared/visible.ts'
import { count } from '../../shared/wording.ts'
import { openTask } from '../state/store.ts'
import { Chip } from '../ui/chip.tsx'
import { cx } from '../ui/cx.ts'
import { Section } from '../ui/section.tsx'
import { Sentence } from '../ui/sentence.tsx'
import { Glyph } from '../ui/status.tsx'
import { VERDICTS } from './labels.tsx'
import { Places } from './places.tsx'
import { showStop } from './tour.ts'

const ORDER: Verdict[] = ['unmet', 'unverified', 'met']
const CARD = 'divide-y rounded-lg border bg-card'

const showing = (text: string) => (spot: Spot) => showStop([{ spot, concern: null, text }], 0)

/** From each requirement to its tasks' criteria, and the lines and tests that show them. */
export function Requirements({ report }: { report: ReportView }): ReactNode {
  const { requirements, tasks } = report
  const others = tasksOutside(report)
  const ordered = requirements.toSorted(
    (a, b) => ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict),
  )
  return (
    <>
      <Section title="Requirements">
        <ul className={CARD}>
          {ordered.map((requirement) => (
            <Requirement
              key={requirement.id}
              requirement={requirement}
              tasks={tasks.filter(({ id }) => requirement.taskIds.includes(id))}
              startsOpen={requirements.length === 1}
            />
          ))}
        </ul>
      </Section>
      {others.length > 0 && (
        <Section title="Tasks that cover no requirement">
          <div className={CARD}>
            {others.map((task) => (
              <div key={task.id} className="px-3.5 py-2.5">
                <Task task={task} />
              </div>
            ))}
          </div>
        </Section>
      )}
    </>
  )
}

interface RequirementProps {
  requirement: TracedRequirement
  tasks: TracedTask[]
  startsOpen: boolean
}

function Requirement({ requirement, tasks, startsOpen }: RequirementProps): ReactNode {
  const { id, text, verdict, note, places } = requirement
  const [open, setOpen] = useState(startsOpen)
  const criteria = tasks.flatMap((task) => task.criteria)
  const met = criteria.filter((criterion) => criterion.verdict === 'met').length
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        className="group flex w-full items-start gap-2 px-3.5 py-2 text-left -outline-offset-2"
        onClick={() => setOpen(!open)}
      >
        <Glyph name={VERDICTS[verdict].glyph} className="mt-[3.5px]" />
        <span className="min-w-0 flex-1 wrap-anywhere">
          {text !== WHOLE_SPEC.text && (
            <span className="mr-2 font-mono text-sm text-dim">{visible(id)}</span>
          )}
          <Sentence text={text} />
        </span>
        <span className="pt-px pl-2 text-sm whitespace-nowrap text-dim tabular-nums @max-xl:hidden">
          {criteria.length > 0
            ? `${met} of ${count(criteria.length, 'criterion', 'criteria')}`
            : 'no task'}
        </span>
        <span className={cx('w-16 pt-px text-right text-sm', VERDICTS[verdict].text)}>
          {verdict}
        </span>
        <ChevronRight
          aria-hidden
          className={cx('mt-[3px] size-3.5 text-dim group-hover:text-text', open && 'rotate-90')}
        />
      </button>
      {open && (
        <div className="flex flex-col gap-2.5 pr-3.5 pb-3 pl-8.5">
          {(note || places.length > 0) && <Grounds {...requirement} />}
          {tasks.map((task) => (
            <div key={task.id} className="border-l-2 pl-3">
              <Task task={task} />
            </div>
          ))}
          {tasks.length === 0 && <p className="text-dim">No task of the plan covers it.</p>}
        </div>
      )}
    </li>
  )
}

function Task({ task }: { task: TracedTask }): ReactNode {
  const { id, title, state, tests, testsReason, testFiles, reviewer, criteria } = task
  return (
    <div className="flex flex-col gap-1">
      <div className="flex flex-wrap items-center gap-x-1.5">
        <button
          type="button"
          className="mr-1 min-h-6 text-left font-medium wrap-anywhere hover:underline"
          onClick={() => openTask(id)}
        >
          {visible(title)}
        </button>
        {state === 'lost' && <Chip tone="failed">did not land</Chip>}
        {state === 'open' && <Chip>not landed yet</Chip>}
        {state === 'landed' && (
          <Chip>{reviewer ? `reviewed by ${visible(reviewer)}` : 'not reviewed'}</Chip>
        )}
        {state === 'landed' && tests !== 'none' && (
          <Chip tone={tests === 'proven' ? 'done' : 'waiting'}>tests {tests}</Chip>
        )}
      </div>
      <ul className="flex flex-col gap-1">
        {criteria.map((criterion, index) => (
          <li key={index} className="flex gap-2">
            <Glyph
              name={VERDICTS[criterion.verdict].glyph}
              label={criterion.verdict}
              className="mt-[3.5px]"
            />
            <div className="min-w-0">
              <p className="line-clamp-4 wrap-anywhere">
                <Sentence text={criterion.text} />
              </p>
              <Grounds {...criterion} />
            </div>
          </li>
        ))}
      </ul>
      {testFiles.length > 0 && (
        <div className="pl-5">
          <Grounds text={title} note={testsReason} places={testFiles} />
        </div>
      )}
    </div>
  )
}

function Grounds({ text, note, places }: Omit<Judged, 'verdict'>): ReactNode {
  return (
    <div>
      <p className="text-sm text-dim wrap-anywhere">
        <Sentence text={note} />
      </p>
      <Places places={places} onShow={showing(text)} />
    </div>
  )
}
