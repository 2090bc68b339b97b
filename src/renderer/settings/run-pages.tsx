import type { ReactNode } from 'react'
import {
  agentSchema,
  PROVIDER_NAMES,
  providerSchema,
  runSettingsSchema,
  splitAgent,
  TEMPORAL_ADDRESS,
  temporalSchema,
  type RunSettings,
} from '../../shared/settings.ts'
import { CEILING_RULE, inDigits, parseTokens } from '../../shared/views/tokens.ts'
import { ChoiceRow, ListRow, NumberRow, TextRow, ToggleRow, type RowProps } from './rows.tsx'
import type { Bind } from './use-edits.ts'

const { shape } = runSettingsSchema

const PROVIDERS = providerSchema.options.map((value) => ({ value, label: PROVIDER_NAMES[value] }))

const EFFORTS = [
  { value: null, label: 'The CLI’s default' },
  { value: 'low', label: 'Low' },
  { value: 'medium', label: 'Medium' },
  { value: 'high', label: 'High' },
] as const

const PERMISSIONS = [
  { value: 'auto', label: 'Sandbox where it works' },
  { value: 'sandbox', label: 'Always the sandbox' },
  { value: 'edit', label: 'Edit files, run the checks' },
  { value: 'full', label: 'Full: run any command' },
] as const

const PERMISSION_HINTS = {
  auto: 'Agents run any command, confined like set-up and checks. If those fail only there, agents just edit files.',
  sandbox:
    'Agents, set-up and checks write only to their worktree, temporary folders and package caches.',
  edit: 'Agents edit their worktree. The checks run the code that they wrote, unconfined.',
  full: 'Agents run any command as you, with no sandbox: they can reach all your files and the network.',
}

const VERIFICATIONS = [
  { value: 'review', label: 'Its tests and a review' },
  { value: 'tests', label: 'Its tests' },
  { value: 'off', label: 'Only the checks' },
] as const

const VERIFICATION_HINTS = {
  review:
    'A second agent traces each criterion to a line, and a closing report judges the whole. This takes at least one more call for each task.',
  tests: 'A task’s tests are tried with and without its code. Nothing reads its criteria.',
  off: 'A task lands once the checks pass. Nothing reads its criteria.',
}

const SCHEDULINGS = [
  { value: 'eager', label: 'Eager' },
  { value: 'waves', label: 'Strict waves' },
] as const

const FAILURE_POLICIES = [
  { value: 'halt', label: 'Halt later waves' },
  { value: 'continue', label: 'Skip what depends on it' },
] as const

const LIMIT_POLICIES = [
  { value: 'wait', label: 'Wait for the reset' },
  { value: 'switch', label: 'Continue on the other CLI' },
] as const

interface PageProps {
  bind: Bind<RunSettings>
}

function ModelRow({ value, onChange, label }: RowProps<string>): ReactNode {
  const { provider, model } = splitAgent(value)
  const withModel = (name: string): string => (name ? `${provider}:${name}` : provider)
  return (
    <TextRow
      label={label}
      placeholder="The CLI’s default"
      value={model ?? ''}
      check={(name) =>
        agentSchema.safeParse(withModel(name)).success
          ? null
          : 'Not saved. A model’s name has no spaces and starts with no dash.'
      }
      onChange={(name) => onChange(withModel(name))}
    />
  )
}

function AgentsPage({ bind }: PageProps): ReactNode {
  const agent = bind('agent')
  const ceiling = bind('maxTokens')
  return (
    <>
      <ChoiceRow<string>
        label="Agent"
        hint="For tasks that name none of their own."
        options={PROVIDERS}
        value={splitAgent(agent.value).provider}
        onChange={agent.onChange}
      />
      <ModelRow label="Model" {...agent} />
      <ChoiceRow label="Effort" options={EFFORTS} {...bind('effort')} />
      <NumberRow
        label="Agents at once"
        hint="In one run. Plans are scored for this many."
        schema={shape.agents}
        {...bind('agents')}
      />
      <ChoiceRow
        label="Permissions"
        hint={PERMISSION_HINTS[bind('permissions').value]}
        options={PERMISSIONS}
        {...bind('permissions')}
      />
      <ListRow
        label="MCP servers"
        hint="Those of yours that task agents may use, by name, with commas between."
        placeholder="None"
        {...bind('mcpServers')}
      />
      <ChoiceRow label="At a usage limit" options={LIMIT_POLICIES} {...bind('onLimit')} />
      <TextRow
        label="Token ceiling"
        hint="A run that has used this many pauses for you."
        placeholder="None"
        value={ceiling.value === null ? '' : inDigits(ceiling.value)}
        check={(text) => (text === '' || parseTokens(text) ? null : `Not saved. ${CEILING_RULE}`)}
        onChange={(text) => ceiling.onChange(parseTokens(text))}
      />
    </>
  )
}

function PlanningPage({ bind }: PageProps): ReactNode {
  const { value: planner, onChange } = bind('planner')
  return (
    <>
      <ChoiceRow<string | null>
        label="Planner"
        hint="It reads the repository and changes nothing."
        options={[{ value: null, label: 'The same as the agent' }, ...PROVIDERS]}
        value={planner && splitAgent(planner).provider}
        onChange={onChange}
      />
      {planner && <ModelRow label="Planner’s model" value={planner} onChange={onChange} />}
      <ChoiceRow label="Planner’s effort" options={EFFORTS} {...bind('plannerEffort')} />
      <NumberRow
        label="Score threshold"
        hint="Refining stops at this score. It measures parallelism, not quality."
        schema={shape.minParallelizationScore}
        {...bind('minParallelizationScore')}
      />
      <NumberRow
        label="Refinements"
        hint="The most passes that are made without being asked for."
        schema={shape.maxRefinementIterations}
        {...bind('maxRefinementIterations')}
      />
      <ToggleRow
        label="Review the plan before it runs"
        hint="Without this, agents start on a plan that nobody has seen."
        {...bind('requireReview')}
      />
    </>
  )
}

function RunningPage({ bind }: PageProps): ReactNode {
  return (
    <>
      <ChoiceRow
        label="Scheduling"
        hint="Eager starts a task as soon as its own dependencies have landed."
        options={SCHEDULINGS}
        {...bind('scheduling')}
      />
      {bind('scheduling').value === 'waves' && (
        <ToggleRow label="Pause after each wave" {...bind('pauseAfterWave')} />
      )}
      <NumberRow
        label="Repairs for each task"
        hint="How often an agent may try to fix what failed its gate."
        schema={shape.repairBudget}
        {...bind('repairBudget')}
      />
      <NumberRow
        label="Retries of a wave"
        hint="How often its failed tasks are attempted afresh."
        schema={shape.waveRetryLimit}
        {...bind('waveRetryLimit')}
      />
      <ChoiceRow label="When a task fails" options={FAILURE_POLICIES} {...bind('failurePolicy')} />
      <NumberRow
        label="Minutes for an agent’s call"
        schema={shape.agentTimeoutMinutes}
        {...bind('agentTimeoutMinutes')}
      />
      <NumberRow
        label="Minutes of silence that make a stall"
        schema={shape.stallMinutes}
        {...bind('stallMinutes')}
      />
      <NumberRow
        label="Minutes for a check"
        schema={shape.checkTimeoutMinutes}
        {...bind('checkTimeoutMinutes')}
      />
    </>
  )
}

function EvidencePage({ bind }: PageProps): ReactNode {
  const verify = bind('verify')
  const { value: reviewer, onChange } = bind('reviewer')
  return (
    <>
      <ChoiceRow
        label="What shows that a task is done"
        hint={VERIFICATION_HINTS[verify.value]}
        options={VERIFICATIONS}
        {...verify}
      />
      {verify.value === 'review' ? (
        <>
          <ChoiceRow<string | null>
            label="Reviewer"
            hint={`It starts afresh and changes nothing.${reviewer ? '' : ' If the other CLI is signed out or limited, the author’s reviews.'}`}
            options={[{ value: null, label: 'The other CLI' }, ...PROVIDERS]}
            value={reviewer && splitAgent(reviewer).provider}
            onChange={onChange}
          />
          {reviewer && <ModelRow label="Reviewer’s model" value={reviewer} onChange={onChange} />}
        </>
      ) : (
        <ToggleRow
          label="Write a closing report"
          hint="One more read-only call gives a model’s opinion of each requirement."
          {...bind('closingReport')}
        />
      )}
    </>
  )
}

function WorkersPage({ bind }: PageProps): ReactNode {
  const temporal = bind('temporal')
  const remote = bind('remote')
  return (
    <>
      <TextRow
        label="Temporal server"
        hint="Checks go through it to machines that run “downbeat worker”. TLS and keys come from Temporal’s own profile and variables."
        placeholder="None: checks run here"
        value={temporal.value ?? ''}
        check={(text) =>
          text === '' || temporalSchema.safeParse(text).success
            ? null
            : `Not saved. Give ${TEMPORAL_ADDRESS}.`
        }
        onChange={(text) => temporal.onChange(text || null)}
      />
      <TextRow
        label="Git remote"
        hint="Each commit is pushed there for the workers, under a ref that is removed afterwards."
        placeholder="Where branches are pushed"
        value={remote.value ?? ''}
        onChange={(text) => remote.onChange(text || null)}
      />
      <ListRow
        label="Files that travel"
        hint="Copied files, such as .env, stay here unless you name them. Temporal keeps what is sent."
        placeholder="None"
        {...bind('travel')}
      />
    </>
  )
}

/** The settings that each run has a copy of. */
export function runPages(bind: Bind<RunSettings>): Record<string, ReactNode> {
  return {
    Agents: <AgentsPage bind={bind} />,
    Planning: <PlanningPage bind={bind} />,
    Running: <RunningPage bind={bind} />,
    Evidence: <EvidencePage bind={bind} />,
    Workers: <WorkersPage bind={bind} />,
  }
}
