import {
  addressOf,
  type Concern,
  CONCERN_LABELS,
  isLack,
  type Judged,
  nameOf,
  type Outcome,
  type ReportView,
  type Spot,
  tasksOutside,
  type TracedTask,
  type Verdict,
} from '../../../shared/views/report.ts'
import { count, quoteTitle } from '../../../shared/wording.ts'
import { bullets, type Line, paragraph, section, type Span, type Style, styled } from './text.ts'

const STYLES: Record<Verdict, Style> = { met: 'green', unmet: 'red', unverified: 'yellow' }
const MAX_PLACES = 5
const MAX_QUOTE = 60

export const showVerdict = ({ verdict, headline, closing }: Outcome): Span =>
  styled(
    STYLES[verdict],
    headline +
      {
        none: ' (no closing report)',
        working: ' (the closing report is being written)',
        failed: ' (the closing report failed)',
        stale: ' (the closing report is of an older commit)',
        current: '',
      }[closing.state],
  )

export function showReport(title: string, report: ReportView): Line[] {
  const { verdict, headline, reading, concerns, requirements, tasks, basis, closing } = report
  const shown = new Set<string>()
  const once = (task: TracedTask): Line[] => {
    if (shown.has(task.id)) return [['    ', task.title, styled('dim', ' (see above)')]]
    shown.add(task.id)
    return showTask(task, '    ')
  }
  return [
    [styled('bold', title)],
    [styled(STYLES[verdict], `${headline}.`), ` ${reading}`],
    ...section(
      'Read this before merging',
      concerns.flatMap((concern) => showConcern(report, concern)),
    ),
    ...section(
      'Requirements',
      requirements.flatMap((requirement) => [
        ...showJudged({ ...requirement, text: nameOf(requirement) }, '  '),
        ...tasks.filter(({ id }) => requirement.taskIds.includes(id)).flatMap(once),
      ]),
    ),
    ...section(
      'Tasks that cover no requirement',
      tasksOutside(report).flatMap((task) => showTask(task, '  ')),
    ),
    ...section('What this rests on', bullets([...basis.map(({ text }) => text), closing.text])),
  ]
}

function showConcern({ tasks }: ReportView, concern: Concern): Line[] {
  const { kind, text, note, taskId, places } = concern
  const task = tasks.find(({ id }) => id === taskId)
  return [
    [
      '  ',
      styled(isLack(concern) ? 'red' : 'yellow', `${CONCERN_LABELS[kind]}: `),
      text,
      styled('dim', task ? ` (${quoteTitle(task)})` : ''),
    ],
    ...paragraph(note, '    '),
    ...showPlaces(places, '    '),
  ]
}

function showTask(task: TracedTask, indent: string): Line[] {
  const { title, state, tests, testsReason, testFiles, criteria } = task
  const standing = {
    landed: `tests ${tests === 'none' ? 'not shown' : tests}`,
    open: 'not landed yet',
    lost: 'did not land',
  }[state]
  return [
    [indent, title, styled('dim', ` (${standing})`)],
    ...criteria.flatMap((criterion) => showJudged(criterion, `${indent}  `)),
    ...(testFiles.length > 0 ? paragraph(testsReason, `${indent}  `) : []),
    ...showPlaces(testFiles, `${indent}    `),
  ]
}

const showJudged = ({ verdict, text, note, places }: Judged, indent: string): Line[] => [
  [indent, styled(STYLES[verdict], `[${verdict}] `), text],
  ...paragraph(note, `${indent}  `),
  ...showPlaces(places, `${indent}  `),
]

function showPlaces(places: Spot[], indent: string): Line[] {
  const more = places.length - MAX_PLACES
  const asides = { diff: '', outside: '  (not in the diff)', gone: '  (rewritten since)' }
  const cut = (quote: string): string =>
    quote.length > MAX_QUOTE ? `${quote.slice(0, MAX_QUOTE).toWellFormed()}…` : quote
  return [
    ...places
      .slice(0, MAX_PLACES)
      .map((spot) => [
        indent,
        styled('cyan', addressOf(spot)),
        styled('dim', `${spot.quote && `  ${cut(spot.quote)}`}${asides[spot.where]}`),
      ]),
    ...(more > 0 ? [`${indent}and ${count(more, 'more place')}`] : []),
  ]
}
