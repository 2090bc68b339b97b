import type { ReactNode } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import type { TaskDetail, TaskView } from '../../shared/views/task.ts'
import { visible } from '../../shared/visible.ts'
import { count } from '../../shared/wording.ts'
import { selectTask } from '../state/store.ts'
import { Markdown } from '../ui/markdown.tsx'
import { Sentence } from '../ui/sentence.tsx'
import { StatusIcon } from '../ui/status.tsx'
import { literals, Part, Parts } from './parts.tsx'

interface BriefProps {
  run: RunView
  task: TaskView
  detail: TaskDetail
}

/** What the task was asked to do, and where it went beyond that. */
export function Brief({ run, task, detail }: BriefProps): ReactNode {
  const { description, acceptance, writes, dependsOn } = detail.task
  const dependencies = run.tasks.filter(({ id }) => dependsOn.includes(id))
  return (
    <Parts>
      <Part title="The agent’s summary">
        {detail.summary && <Markdown text={detail.summary} />}
      </Part>
      <Part title="Changed but not declared">{literals(task.undeclared)}</Part>
      <Part title="Commands that were refused">{literals(task.denials)}</Part>
      <Part title="Tools that were refused">
        {task.refusals.length > 0 && (
          <ul>
            {task.refusals.map((text) => (
              <li key={text}>
                <Sentence text={text} />
              </li>
            ))}
          </ul>
        )}
      </Part>
      <Part title="Description">{description && <Markdown text={description} />}</Part>
      <Part title="Acceptance">
        {acceptance.length > 0 && (
          <ul className="list-disc pl-4">
            {acceptance.map((line, index) => (
              <li key={index}>{visible(line)}</li>
            ))}
          </ul>
        )}
      </Part>
      <Part title="Declared writes">{literals(writes) || <p className="text-dim">None</p>}</Part>
      <Part title="Depends on">
        {dependencies.length > 0 &&
          dependencies.map(({ id, title, status }) => (
            <p key={id} className="flex items-center gap-1.5">
              <StatusIcon status={status} label={status} />
              <button type="button" className="link text-left" onClick={() => selectTask(id)}>
                {visible(title)}
              </button>
            </p>
          ))}
      </Part>
      <Part title="Landing">
        {task.conflicts > 0 && `${count(task.conflicts, 'conflict')} with other tasks`}
      </Part>
      <Part title="Worktree">{detail.worktree && literals([detail.worktree])}</Part>
    </Parts>
  )
}
