import { useCallback, useState, useSyncExternalStore } from 'react'
import { oneAtATime } from './one-at-a-time.ts'
import { command } from './use-command.ts'

interface Draft {
  /** Undefined while nothing is stored. */
  state: { value: unknown; loaded: boolean }
  ready: Promise<void>
  subscribe: (listener: () => void) => () => void
  write: (value: unknown) => void
}

const drafts = new Map<string, Draft>()

function parse(stored: string | null): unknown {
  try {
    return stored === null ? undefined : JSON.parse(stored)
  } catch {
    return undefined
  }
}

function openDraft(runId: string | null, key: string): Draft {
  const listeners = new Set<() => void>()
  const show = (value: unknown): void => {
    draft.state = { value, loaded: true }
    for (const listener of listeners) listener()
  }
  // No delay before saving: a renderer that crashes must already have sent the last keystroke.
  const save = oneAtATime(async () => {
    await command('draft.set', { runId, key, value: JSON.stringify(draft.state.value) ?? null })
  })
  const draft: Draft = {
    state: { value: undefined, loaded: false },
    ready: window.downbeat.call('draft.get', { runId, key }).then((reply) => {
      if (!draft.state.loaded) show(reply.ok ? parse(reply.value) : undefined)
    }),
    subscribe(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    write(value) {
      show(value)
      save()
    },
  }
  return draft
}

/** The draft itself, for code outside React. */
export function draftOf(runId: string | null, key: string): Draft {
  const id = JSON.stringify([runId, key])
  const draft = drafts.get(id) ?? openDraft(runId, key)
  drafts.set(id, draft)
  return draft
}

type SetDraft<Value> = (next: Value | undefined | ((previous: Value) => Value)) => void

/**
 * Like `useState`, but the value (any JSON) outlives a restart and is shared by all users of the key.
 * Setting undefined deletes it. The third element is false until the stored value has arrived.
 */
export function useDraft<Value>(
  runId: string | null,
  key: string,
  initial: Value,
): [Value, SetDraft<Value>, boolean] {
  const draft = draftOf(runId, key)
  const [fallback] = useState(initial)
  const state = useSyncExternalStore(draft.subscribe, () => draft.state)
  const set = useCallback<SetDraft<Value>>(
    (next) =>
      draft.write(next instanceof Function ? next(valueOr(draft.state.value, fallback)) : next),
    [draft, fallback],
  )
  return [valueOr(state.value, fallback), set, state.loaded]
}

function valueOr<Value>(stored: unknown, fallback: Value): Value {
  // A key is only ever written by the code that reads it, with the same type.
  return stored === undefined ? fallback : (stored as Value)
}
