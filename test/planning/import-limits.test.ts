import { expect, it, vi } from 'vitest'
import { importPlan } from '../../src/main/planning/import/import-plan.ts'
import { times } from '../shared/plan/plans.ts'
import { scratchFile } from './scratch.ts'

vi.mock('../../src/main/planning/parse-markdown.ts', () => ({
  parseMarkdown() {
    throw new Error('It was parsed.')
  },
}))

it('refuses a list that is far too long without parsing it, and counts no task that is left out', () => {
  const list = (box: string) => times(10_001, (n) => `- [${box}] T${n} Task`).join('\n')
  const done = scratchFile('done', `${list('x')}\n- [ ] T20000 Last`)
  expect(() => importPlan(scratchFile('open', list(' ')))).toThrow('10,001 tasks; the limit is')
  expect(() => importPlan(done, { includeDone: true })).toThrow('10,002 tasks; the limit is')
  expect(() => importPlan(done)).toThrow('It was parsed.')
})
