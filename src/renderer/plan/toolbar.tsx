import { Download, Plus, Redo2, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { planToJson, planToMarkdown } from '../../shared/plan/export.ts'
import { hasEnded } from '../../shared/views/run.ts'
import { useAction } from '../actions/use-action.ts'
import { toast } from '../state/toasts.ts'
import { command } from '../state/use-command.ts'
import { Button } from '../ui/button.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { Segmented } from '../ui/segmented.tsx'
import { editorOf } from './editor.ts'
import type { Answer } from './use-answers.ts'
import type { Review } from './use-review.ts'

export type Page = 'graph' | 'brief' | 'planner' | 'outcome'

interface ToolbarProps {
  review: Review
  page: Page
  onPage: (page: Page) => void
}

export function Toolbar({ review, page, onPage }: ToolbarProps): ReactNode {
  const { run, plan, open, editing, setEditing } = review
  const pages: { value: Page; label: string }[] = [
    { value: 'graph', label: 'Graph' },
    { value: 'brief', label: 'Requirements' },
  ]
  if (run.calls.length > 0) pages.push({ value: 'planner', label: 'Planner' })
  if (hasEnded(run.status) && run.approvedAt !== null)
    pages.push({ value: 'outcome', label: 'Outcome' })

  const edit = (): void => {
    if (page === 'planner') onPage('graph')
    setEditing(true)
  }
  const save = async (name: string, content: string): Promise<void> => {
    const reply = await command('desktop.saveFile', { name, content })
    if (reply.ok && reply.value) toast(`Saved ${reply.value}`)
  }
  const copy = async (): Promise<void> => {
    if ((await command('desktop.copy', { text: planToMarkdown(plan) })).ok)
      toast('Copied the plan.')
  }
  const saveJson = (): void => void save('plan.json', planToJson(plan))
  const saveMarkdown = (): void => void save('plan.md', planToMarkdown(plan))
  useAction('plan.edit', open && !editing && edit)
  useAction('plan.exportJson', saveJson)
  useAction('plan.exportMarkdown', saveMarkdown)

  return (
    <div className="flex shrink-0 flex-wrap items-center gap-1.5 px-5 pt-3">
      <Segmented label="View of the plan" options={pages} value={page} onChange={onPage} />
      <span className="flex-1" />
      <Menu
        trigger={
          <Button variant="quiet" size="icon" aria-label="Export the plan" title="Export the plan">
            <Download />
          </Button>
        }
      >
        <MenuItem onClick={saveJson}>Save as JSON…</MenuItem>
        <MenuItem onClick={saveMarkdown}>Save as Markdown…</MenuItem>
        <MenuItem onClick={() => void copy()}>Copy as Markdown</MenuItem>
      </Menu>
      {open && (
        <Button onClick={editing ? () => discard(review) : edit}>
          {!editing ? 'Edit plan' : review.edits.unsaved ? 'Discard' : 'Done'}
        </Button>
      )}
    </div>
  )
}

/** An edit like any other, so that it can be undone. */
function discard({ edits, version, setEditing }: Review): void {
  if (edits.unsaved) edits.apply(version.plan)
  setEditing(edits.unsaved)
}

export function EditBar({ review, save }: { review: Review; save: Answer }): ReactNode {
  const { edits, view } = review
  const { add } = editorOf(review)
  const canSave = edits.unsaved && save.enabled
  const { undo, redo } = edits
  useAction('plan.addTask', add)
  useAction('plan.undo', undo)
  useAction('plan.redo', redo)
  useAction('plan.save', canSave && save.send)
  return (
    <div
      role="group"
      aria-label="Editing"
      className="mx-5 mt-2 flex shrink-0 items-center gap-1 rounded-lg border border-accent/40 bg-panel p-1"
    >
      <Button size="sm" onClick={add}>
        <Plus />
        Add task
      </Button>
      <Button
        variant="quiet"
        size="icon-sm"
        aria-label="Undo"
        title="Undo"
        disabled={!undo}
        onClick={undo || undefined}
      >
        <Undo2 />
      </Button>
      <Button
        variant="quiet"
        size="icon-sm"
        aria-label="Redo"
        title="Redo"
        disabled={!redo}
        onClick={redo || undefined}
      >
        <Redo2 />
      </Button>
      <span className="min-w-0 flex-1 truncate px-1 text-right text-sm text-dim">
        {edits.unsaved && 'Unsaved edits'}
      </span>
      <Button size="sm" disabled={!canSave} title={save.obstacle} onClick={() => void save.send()}>
        Save as version {view.versions.length + 1}
      </Button>
    </div>
  )
}
