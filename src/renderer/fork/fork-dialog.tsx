import { type ReactNode, useState } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { count, listInProse, quoteTitle } from '../../shared/wording.ts'
import { useAgentFields } from '../providers/agent-fields.tsx'
import { selectRun } from '../state/store.ts'
import { command } from '../state/use-command.ts'
import { useQuery } from '../state/use-query.ts'
import { ConfirmDialog } from '../ui/dialog.tsx'
import { Checkbox, Field } from '../ui/fields.tsx'
import { Problem } from '../ui/problem.tsx'
import { Section } from '../ui/section.tsx'
import { Select } from '../ui/select.tsx'

export function ForkDialog({ run, onClose }: { run: RunView; onClose: () => void }): ReactNode {
  const work = run.tasks.filter(({ undoes }) => undoes.length === 0)
  const waves = [...Map.groupBy(work, (task) => task.wave)].toSorted(([a], [b]) => a - b)
  // Where it went wrong, or else the last wave.
  const [likeliest = 0] =
    waves.find(([, tasks]) => tasks.some(({ status }) => status !== 'landed')) ?? waves.at(-1) ?? []
  const [wave, setWave] = useState(likeliest)
  const [reassigns, setReassigns] = useState(false)
  const { other, valid, fields } = useAgentFields(run.settings.agent)
  const agent = reassigns ? (other ?? run.settings.agent) : undefined
  const { data, error } = useQuery('run.forkPreview', { runId: run.id, wave }, run.head)

  async function fork(): Promise<{ ok: boolean }> {
    const reply = await command('run.fork', { runId: run.id, wave, agent })
    if (reply.ok) selectRun(reply.value.runId)
    return reply
  }

  return (
    <ConfirmDialog
      title="Fork from a wave"
      confirm="Fork run"
      disabled={!data || (reassigns && !valid)}
      onConfirm={fork}
      onClose={onClose}
    >
      <p>
        A new run starts at review, with the earlier waves’ work and the rest of the plan. This run
        stays as it is.
      </p>
      <Field label="Start again from">
        <Select
          options={waves.map(([value, tasks]) => ({
            value,
            label: `Wave ${value + 1} · ${count(tasks.length, 'task')}`,
          }))}
          value={wave}
          onChange={setWave}
        />
      </Field>
      <Checkbox
        label="Give every task to one agent"
        hint="Otherwise each keeps the agent that the plan gave it."
        checked={reassigns}
        onChange={setReassigns}
      />
      {reassigns && fields}
      {error && <Problem message={error} />}
      <Titles heading="Kept, at no cost" titles={data?.keeps} />
      <Titles heading="To be done" titles={data?.plans} />
      {data?.notes.map((note) => (
        <p key={note} className="text-dim">
          {visible(note)}
        </p>
      ))}
    </ConfirmDialog>
  )
}

function Titles({ heading, titles }: { heading: string; titles?: string[] }): ReactNode {
  if (!titles?.length) return null
  return (
    <Section title={heading} aside={count(titles.length, 'task')}>
      <p>
        {visible(
          listInProse(
            titles.map((title) => quoteTitle({ title })),
            6,
          ),
        )}
      </p>
    </Section>
  )
}
