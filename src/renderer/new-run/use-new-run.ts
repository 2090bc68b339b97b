import { useState } from 'react'
import type { CallInput, CallOutput } from '../../shared/contract.ts'
import { messageOf } from '../../shared/message-of.ts'
import {
  NO_COMMITS,
  type PreflightFinding,
  type RepositoryView,
} from '../../shared/views/repository.ts'
import { whileQueued } from '../../shared/views/queue.ts'
import { call } from '../state/client.ts'
import { selectRun, showDialog, useConsole } from '../state/store.ts'
import { useQuery, type Query } from '../state/use-query.ts'
import { useReturns } from '../state/use-returns.ts'
import { useSettled } from '../state/use-settled.ts'
import { applyEdits } from './command-lists.ts'
import { changeForm, EMPTY_FORM, type Form } from './form.ts'
import { useCliFindings } from './use-cli-findings.ts'
import { useRefusal } from './use-refusal.ts'

const TYPING_MS = 250

export interface Agreement {
  checked: boolean
  onChange: (checked: boolean) => void
}

interface NewRun {
  inspected: Query<RepositoryView>
  brought: Query<CallOutput<'plan.import'>>
  preflight: PreflightFinding[]
  /** Null unless the plan is one that only the planner can read. */
  conversion: Agreement | null
  /** Null when there is nothing new to agree to. */
  consent: Agreement | null
  problem: string | null
  starting: boolean
  start: () => void
}

function planInput(path: string, tag: string, includeDone: boolean): CallInput<'plan.import'> {
  return { path: path.trim(), tag: tag.trim() || undefined, includeDone }
}

function needsConsent({ consented, commands }: RepositoryView): boolean {
  const { setup, checks, quickChecks, allow, testCommand, format, sandbox } = commands
  return (
    !consented &&
    [setup, checks, quickChecks, allow, testCommand, format, sandbox.write, sandbox.hosts]
      .flat()
      .some(Boolean)
  )
}

/** Consent is to these very commands: it lapses when the repository's change. */
function termsOf({ root, commands }: RepositoryView): string {
  return JSON.stringify([root, commands])
}

export function useNewRun(form: Form, repo: string): NewRun {
  const [agreedTo, setAgreedTo] = useState<string | null>(null)
  const [toConvert, setToConvert] = useState<string | null>(null)
  const [starting, setStarting] = useState(false)
  const returns = useReturns()

  const runs = useConsole((state) => state.runs)
  // The draft may outlive the run that it names.
  const after = runs.find(({ id }) => id === form.after)?.id
  const base = after ? undefined : (form.base ?? undefined)
  const path = useSettled(repo, TYPING_MS)
  const inspected = useQuery(
    'repo.inspect',
    path ? { path, base, settings: form.settings } : null,
    returns,
  )
  const file = planInput(
    useSettled(form.planPath, TYPING_MS),
    useSettled(form.tag, TYPING_MS),
    form.includeDone,
  )
  const brought = useQuery(
    'plan.import',
    form.source === 'brought' && file.path ? file : null,
    returns,
  )
  const found = inspected.data?.findings ?? []
  const preflight = [
    ...useCliFindings(form, brought.data, returns),
    ...(after || form.at.trim() ? whileQueued(found) : found),
  ]
  const [problem, refuse] = useRefusal(
    JSON.stringify([form, agreedTo, toConvert]),
    [
      inspected.error,
      brought.error,
      ...preflight.map(({ level, text }) => (level === 'error' ? text : null)),
    ].filter((fault) => fault !== null),
  )

  // Both are read afresh, since what is on screen may lag behind the typing or the disk.
  async function request(): Promise<CallInput<'run.start'>> {
    if (!repo) throw new Error('Choose a repository first.')
    const bringing = form.source === 'brought'
    if (bringing && !form.planPath.trim()) throw new Error('Choose the file that holds your plan.')
    const repository = await call('repo.inspect', { path: repo, base })
    if (repository.commit === null) throw new Error(NO_COMMITS)
    const plan = bringing
      ? await call('plan.import', planInput(form.planPath, form.tag, form.includeDone))
      : undefined
    if (plan && 'document' in plan && toConvert !== form.planPath) {
      brought.refetch()
      throw new Error('Let the planner convert this plan, or choose another file.')
    }
    if (needsConsent(repository) && agreedTo !== termsOf(repository)) {
      inspected.refetch()
      throw new Error('Read the repository’s commands, then allow them to run.')
    }
    return {
      repo: repository.root,
      base,
      after,
      at: form.at.trim() || undefined,
      spec: form.spec,
      quick: form.source === 'quick',
      brought: plan,
      settings: form.settings,
      commands: applyEdits(repository.commands, form.commands[repository.root] ?? {}),
      consent: true,
    }
  }

  async function start(): Promise<void> {
    setStarting(true)
    try {
      const { runId } = await call('run.start', await request())
      showDialog(null)
      selectRun(runId)
      changeForm(({ commands }) => ({ ...EMPTY_FORM, commands }))
    } catch (error) {
      refuse(messageOf(error))
      setStarting(false)
    }
  }

  const shown = inspected.data
  return {
    inspected,
    brought,
    preflight,
    conversion:
      brought.data && 'document' in brought.data
        ? {
            checked: toConvert === form.planPath,
            onChange: (checked) => setToConvert(checked ? form.planPath : null),
          }
        : null,
    consent:
      shown && needsConsent(shown)
        ? {
            checked: agreedTo === termsOf(shown),
            onChange: (checked) => setAgreedTo(checked ? termsOf(shown) : null),
          }
        : null,
    problem,
    starting,
    start: () => void (starting || start()),
  }
}
