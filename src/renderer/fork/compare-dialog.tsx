import { type ReactNode, useState } from 'react'
import { type Comparison, comparisonRows } from '../../shared/views/fork.ts'
import type { RunView } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { count } from '../../shared/wording.ts'
import { useScope } from '../changes/scope.tsx'
import { formatDuration } from '../format/time.ts'
import { formatTokens } from '../format/tokens.ts'
import { selectTab } from '../state/store.ts'
import { useQuery } from '../state/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field } from '../ui/fields.tsx'
import { LineCounts } from '../ui/line-counts.tsx'
import { Problem } from '../ui/problem.tsx'
import { Select } from '../ui/select.tsx'

export function CompareDialog({ run, onClose }: { run: RunView; onClose: () => void }): ReactNode {
  const rivals = useQuery('run.rivals', { runId: run.id })
  const [chosen, choose] = useState<string | null>(null)
  const otherId = chosen ?? rivals.data?.[0]?.id
  const input = otherId ? { runId: run.id, otherId } : null
  const { data, error } = useQuery('run.comparison', input, `${run.head} ${run.status}`)
  const [, setScope] = useScope(run)

  function showDiff(runId: string): void {
    setScope({ kind: 'against', runId })
    selectTab('changes')
    onClose()
  }

  const total = (key: 'added' | 'removed'): number =>
    data?.files.reduce((sum, file) => sum + file[key], 0) ?? 0
  const footer = data && otherId && (
    <>
      <p className="mr-auto flex items-center gap-2 text-dim">
        {data.files.length > 0 ? (
          <>
            The branches differ in {count(data.files.length, 'file')}
            <LineCounts added={total('added')} removed={total('removed')} />
          </>
        ) : (
          'The branches hold the same files.'
        )}
      </p>
      <Button
        variant="primary"
        disabled={data.files.length === 0}
        onClick={() => showDiff(otherId)}
      >
        Show the diff
      </Button>
    </>
  )
  const problem = rivals.error ?? error
  return (
    <Dialog title="Compare runs" size="md" footer={footer} onClose={onClose}>
      {rivals.data?.length === 0 && (
        <p>
          This repository has no other run. Fork this one from a wave to try another plan or agent.
        </p>
      )}
      {rivals.data && otherId && (
        <Field label="Compare with">
          <Select
            options={rivals.data.map(({ id, title, relation }) => ({
              value: id,
              label: [visible(title), relation, id].filter(Boolean).join(' · '),
            }))}
            value={otherId}
            onChange={choose}
          />
        </Field>
      )}
      {problem && <Problem message={problem} />}
      {data && <Figures comparison={data} />}
    </Dialog>
  )
}

function Figures({ comparison }: { comparison: Comparison }): ReactNode {
  const rows = comparisonRows(comparison, { duration: formatDuration, tokens: formatTokens })
  const { relation } = comparison.sides[0]
  return (
    <table className="w-full table-fixed text-left align-top tabular-nums">
      <thead>
        <tr className="*:py-1.5 *:pr-3 *:font-semibold">
          <td />
          <th className="first-letter:uppercase">{relation ?? 'The other run'}</th>
          <th>This run</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(([label, theirs = '', ours = '']) => (
          <tr key={label} className="border-t align-top *:py-1.5 *:pr-3">
            <th scope="row" className="font-normal text-dim">
              {label}
            </th>
            <td>{visible(theirs)}</td>
            <td>{visible(ours)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}
