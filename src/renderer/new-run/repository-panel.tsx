import type { ReactNode } from 'react'
import type { PreflightFinding, RepositoryView } from '../../shared/views/repository.ts'
import { StartFields } from '../queue/start-fields.tsx'
import { useConsole } from '../state/store.ts'
import { useCommand } from '../state/use-command.ts'
import type { Query } from '../state/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Findings } from '../ui/findings.tsx'
import { Section } from '../ui/section.tsx'
import { Select } from '../ui/select.tsx'
import { Empty, ErrorState, Loading } from '../ui/states.tsx'
import { CommandsEditor } from './commands-editor.tsx'
import { changeForm, type Form } from './form.ts'

interface RepositoryPanelProps {
  form: Form
  inspected: Query<RepositoryView>
  preflight: PreflightFinding[]
}

export function RepositoryPanel({ form, inspected, preflight }: RepositoryPanelProps): ReactNode {
  const { data: repository, error, loading, refetch } = inspected
  const follows = useConsole(({ runs }) => runs.some(({ id }) => id === form.after))
  if (error) {
    // The remembered base may be the very thing that is gone.
    const retry = form.base === null ? refetch : () => changeForm({ base: null })
    return <ErrorState title="A run cannot start here" message={error} onRetry={retry} />
  }
  if (loading) return <Loading label="Looking at the repository…" />
  if (!repository) {
    return (
      <Empty title="Choose a repository">
        Its base commit, commands and preflight appear here.
      </Empty>
    )
  }
  return (
    <div className="flex flex-col gap-5 p-4">
      {repository.commit !== null && (
        <StartFields repo={repository.root} start={form} onChange={changeForm} />
      )}
      {!follows && <Base repository={repository} onCommit={refetch} />}
      <CommandsEditor repository={repository} edits={form.commands[repository.root] ?? {}} />
      {preflight.length > 0 && (
        <Section title="Preflight">
          <Findings findings={preflight} />
        </Section>
      )}
    </div>
  )
}

function Base({
  repository,
  onCommit,
}: {
  repository: RepositoryView
  onCommit: () => void
}): ReactNode {
  const { root, branch, branches, commit } = repository
  const [firstCommit, committing] = useCommand('repo.firstCommit')
  if (commit === null) {
    return (
      <Section title="Base">
        <p className="text-sm">
          This repository has no commits, and agents need one to branch from. Downbeat can commit
          the files that are here, leaving out the ignored ones.
        </p>
        <Button
          disabled={committing}
          onClick={() => void firstCommit({ path: root }).then(onCommit)}
        >
          Make the first commit
        </Button>
      </Section>
    )
  }
  const options = [...new Set([branch, ...branches])].map((value) => ({
    value,
    label: value ?? 'Detached HEAD',
  }))
  return (
    <Section title="Base">
      <div className="flex items-center gap-2.5">
        <Select
          aria-label="Base branch"
          className="grow"
          options={options}
          value={branch}
          onChange={(base) => changeForm({ base })}
        />
        <code className="shrink-0 text-sm text-dim" title={commit}>
          at {commit.slice(0, 7)}
        </code>
      </div>
    </Section>
  )
}
