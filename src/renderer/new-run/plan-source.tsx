import type { ReactNode } from 'react'
import type { CallOutput } from '../../shared/contract.ts'
import { count } from '../../shared/wording.ts'
import type { Query } from '../state/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Checkbox, Input } from '../ui/fields.tsx'
import { Findings } from '../ui/findings.tsx'
import { Problem } from '../ui/problem.tsx'
import { Section } from '../ui/section.tsx'
import { Segmented } from '../ui/segmented.tsx'
import { changeForm, type Form } from './form.ts'
import { chooseFile } from './intake.ts'
import type { Agreement } from './use-new-run.ts'

const SOURCES = [
  { value: 'planner', label: 'Draft one' },
  { value: 'brought', label: 'Bring my own' },
  { value: 'quick', label: 'Quick' },
] as const

const HINTS = {
  planner: 'By the planner, for you to review.',
  brought: 'Another tool’s tasks, or any plan in prose.',
  quick: 'One task, with no plan to draft or approve.',
}

interface PlanSourceProps {
  form: Form
  brought: Query<CallOutput<'plan.import'>>
  conversion: Agreement | null
}

export function PlanSource(props: PlanSourceProps): ReactNode {
  const { form } = props
  return (
    <Section title="Plan">
      <div className="flex items-center gap-3">
        <Segmented
          label="Where the plan comes from"
          options={SOURCES}
          value={form.source}
          onChange={(source) => changeForm({ source })}
        />
        <p className="text-sm text-dim">{HINTS[form.source]}</p>
      </div>
      {form.source === 'brought' && <BroughtPlan {...props} />}
    </Section>
  )
}

function BroughtPlan({
  form,
  brought: { data, error, refetch },
  conversion,
}: PlanSourceProps): ReactNode {
  const choose = async (): Promise<void> => {
    const planPath = await chooseFile('plan')
    if (planPath === form.planPath) refetch()
    else if (planPath) changeForm({ planPath })
  }
  return (
    <>
      <div className="flex gap-1.5">
        <Input
          aria-label="Plan file"
          placeholder="tasks.json, tasks.md or plan.md"
          className="grow font-mono text-sm"
          value={form.planPath}
          onChange={(event) => changeForm({ planPath: event.target.value })}
        />
        <Button aria-label="Choose a plan file" onClick={() => void choose()}>
          Choose…
        </Button>
      </div>
      <div className="flex items-center justify-between gap-3">
        <Checkbox
          label="Include tasks that are already done"
          checked={form.includeDone}
          onChange={(includeDone) => changeForm({ includeDone })}
        />
        <Input
          aria-label="Task Master tag"
          placeholder="Task Master tag"
          className="w-40"
          value={form.tag}
          onChange={(event) => changeForm({ tag: event.target.value })}
        />
      </div>
      {error && <Problem message={error} />}
      {conversion && (
        <div className="flex flex-col gap-1.5 rounded-lg border bg-bg p-3">
          <Checkbox label="Have the planner convert this plan" {...conversion} />
          <p className="text-sm text-dim">
            It is in no format that Downbeat reads. The planner copies its steps into tasks for you
            to review, which uses some of your quota. If you give no spec, the plan is the spec too.
          </p>
        </div>
      )}
      {data && 'plan' in data && (
        <Findings
          findings={[
            { level: 'ok', text: `Read ${count(data.plan.tasks.length, 'task')}.` },
            ...data.assumptions.map((text) => ({ level: 'info' as const, text })),
          ]}
        />
      )}
    </>
  )
}
