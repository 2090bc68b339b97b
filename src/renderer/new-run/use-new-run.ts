import { useEffect, useState } from 'react'
import type { CallInput, CallOutput } from '../../shared/contract.ts'
import { messageOf } from '../../shared/message-of.ts'
import type { RepositoryView } from '../../shared/views/repository.ts'
import { call } from '../state/client.ts'
import { selectRun, showDialog } from '../state/store.ts'
import { useQuery, type Query } from '../state/use-query.ts'
import { useSettled } from '../state/use-settled.ts'
import { applyEdits } from './command-lists.ts'
import { changeForm, EMPTY_FORM, type Form } from './form.ts'

const TYPING_MS = 250

interface NewRun {
  inspected: Query<RepositoryView>
  brought: Query<CallOutput<'plan.import'>>
  /** Null when there is nothing new to agree to. */
  consent: { checked: boolean; onChange: (checked: boolean) => void } | null
  problem: string | null
  starting: boolean
  start: () => void
}

function planInput(path: string, tag: string, includeDone: boolean): CallInput<'plan.import'> {
  return { path: path.trim(), tag: tag.trim() || undefined, includeDone }
}

/** Counts returns to the window, after which files may have been changed elsewhere. */
function useReturns(): number {
  const [returns, setReturns] = useState(0)
  useEffect(() => {
    const onFocus = (): void => setReturns((n) => n + 1)
    window.addEventListener('focus', onFocus)
    return () => window.removeEventListener('focus', onFocus)
  }, [])
  return returns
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
  const [refusal, setRefusal] = useState<{ message: string; about: string } | null>(null)
  const [starting, setStarting] = useState(false)
  const returns = useReturns()

  const base = form.base ?? undefined
  const path = useSettled(repo, TYPING_MS)
  const inspected = useQuery('repo.inspect', path ? { path, base } : null, returns)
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
  // A refusal is shown for as long as the form is the one that was refused.
  const about = JSON.stringify([form, agreedTo])

  // Both are read afresh, since what is on screen may lag behind the typing or the disk.
  async function request(): Promise<CallInput<'run.start'>> {
    if (!repo) throw new Error('Choose a repository first.')
    const bringing = form.source === 'brought'
    if (bringing && !form.planPath.trim()) throw new Error('Choose the file that holds your plan.')
    const repository = await call('repo.inspect', { path: repo, base })
    if (needsConsent(repository) && agreedTo !== termsOf(repository)) {
      inspected.refetch()
      throw new Error('Read the repository’s commands, then allow them to run.')
    }
    return {
      repo: repository.root,
      base,
      spec: form.spec,
      quick: form.source === 'quick',
      brought: bringing
        ? await call('plan.import', planInput(form.planPath, form.tag, form.includeDone))
        : undefined,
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
      setRefusal({ message: messageOf(error), about })
      setStarting(false)
    }
  }

  const shown = inspected.data
  return {
    inspected,
    brought,
    consent:
      shown && needsConsent(shown)
        ? {
            checked: agreedTo === termsOf(shown),
            onChange: (checked) => setAgreedTo(checked ? termsOf(shown) : null),
          }
        : null,
    problem: refusal?.about === about ? refusal.message : null,
    starting,
    start: () => void (starting || start()),
  }
}
