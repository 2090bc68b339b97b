import { readdirSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect, it } from 'vitest'
import { LAYERS } from '../../scripts/lint/layers.mjs'
import { objection } from '../../scripts/lint/plugin.mjs'

const from = (file: string, source: string) => objection(resolve('src', file), source)

it('lists every folder, and each imports only those listed before it', () => {
  const names = Object.keys(LAYERS)
  expect(names.toSorted()).toEqual(readdirSync('src/main').toSorted())
  const upward = Object.entries(LAYERS).flatMap(([name, imports], at) =>
    imports.filter((other) => names.indexOf(other) > at).map((other) => `${name} → ${other}`),
  )
  expect(upward).toEqual([])
})

it('refuses an import that points up, and any import from a folder that is not listed', () => {
  expect(from('main/tasks/gate/a.ts', '../../checks/b.ts')).toBeNull()
  expect(from('main/checks/a.ts', '../tasks/b.ts')).toContain('checks may not import tasks')
  expect(from('main/app/a.ts', 'electron')).toContain('app may not import electron')
  expect(from('renderer/a.ts', '../main/app/b.ts')).toContain('may not import app')
  expect(from('shared/a.ts', 'node:fs')).toContain('no Node')
  expect(from('main/drawer/a.ts', 'zod')).toContain('Add drawer/')
})
