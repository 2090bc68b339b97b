import { useState } from 'react'
import type { RowProps } from './rows.tsx'

export type Save<Values> = (patch: Partial<Values>) => Promise<{ ok: boolean }>

/** Gives a row its value and its change handler. */
export type Bind<Values> = <Key extends keyof Values>(
  key: Key,
) => Pick<RowProps<Values[Key]>, 'value' | 'onChange' | 'fixed'>

/** Shows each change at once, without waiting for the app's echo, and takes back one that is refused. */
export function useEdits<Values extends object>(
  saved: Values,
  save: Save<Values>,
  fixed: readonly (keyof Values)[] = [],
): Bind<Values> {
  const [edits, setEdits] = useState<Partial<Values>[]>([])
  const values = edits.reduce<Values>((merged, patch) => ({ ...merged, ...patch }), saved)
  return (key) => ({
    value: values[key],
    fixed: fixed.includes(key),
    onChange(value) {
      const patch: Partial<Values> = {}
      patch[key] = value
      setEdits((all) => [...all, patch])
      void save(patch).then(
        ({ ok }) => ok || setEdits((all) => all.filter((edit) => edit !== patch)),
      )
    },
  })
}
