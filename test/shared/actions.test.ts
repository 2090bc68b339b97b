import { expect, it } from 'vitest'
import { ACTIONS } from '../../src/shared/actions.ts'

it.each(['label', 'shortcut'] as const)('gives no two actions the same %s', (field) => {
  const values = Object.values(ACTIONS).flatMap((action) => action[field] ?? [])
  expect(values).toEqual([...new Set(values)])
})
