import { bullets, paragraphs } from '../../shared/markdown.ts'
import { addressOf, type TracedTask } from '../../shared/views/report.ts'
import { listChanges } from '../git/changed-files.ts'
import { renderPrompt } from '../prompts/prompt-template.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'
import { describeDiff } from '../tasks/review/prompt.ts'
import { ownRange } from './own-range.ts'
import type { Trace } from './report/trace.ts'

const MAX_LISTED = 500

export async function closingPrompt(store: Store, run: RunRow, traced: Trace): Promise<string> {
  const range = await ownRange(store, run)
  const files = await listChanges(run.repo, range)
  return renderPrompt('report', run.repo.root, {
    spec: store.index.spec(run.id),
    requirements: bullets(traced.requirements.map(({ id, text }) => `${id}: ${text}`)),
    files: bullets(files.slice(0, MAX_LISTED).map(({ status, path }) => `${path} (${status})`)),
    tasks: paragraphs(...traced.tasks.map((task) => describeTask(traced, task))),
    diff: await describeDiff(run, range),
  })
}

function describeTask({ requirements }: Trace, task: TracedTask): string {
  const covers = requirements.filter(({ taskIds }) => taskIds.includes(task.id)).map(({ id }) => id)
  const standing = task.state === 'landed' ? `Tests: ${task.testsReason}` : 'It did not land.'
  const criteria = task.criteria.map(({ verdict, text, note, places }) =>
    [`[${verdict}] ${text}`, note, places.map(addressOf).join(', ')].filter(Boolean).join(' | '),
  )
  return `${task.title} (covers ${covers.join(', ') || 'no requirement'}). ${standing}\n${bullets(criteria)}`
}
