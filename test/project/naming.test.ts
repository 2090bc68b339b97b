import { expect, it } from 'vitest'
import { parseDownbeatJson } from '../../src/main/project/downbeat-json.ts'
import { styleOf } from '../../src/main/project/naming/log-style.ts'
import { subjectIn, ticketIn, wrapBody } from '../../src/main/project/naming/subject.ts'
import { branchNameFor, taskMessage } from '../../src/main/project/naming/templates.ts'

function propose(log: string, title = 'Add coupons', paths = ['src/cart/sum.ts'], spec = '') {
  const style = styleOf(log.split('|').filter(Boolean))
  return subjectIn(style, { title, paths, ticket: ticketIn(style, [title, spec]) })
}

it.each([
  ['', 'Add coupons'],
  ['wip', 'Add coupons'],
  ['add a|fix b|drop c', 'add coupons'],
  ['Add a.|Fix b.|Drop c.', 'Add coupons.'],
  ['Add a|Fix b|fix: c', 'Add coupons'],
  ['feat: a|fix!: b|Merge branch x|Bump y from 1 to 2|v1.2.0', 'feat: add coupons'],
  ['feat: Add a|fix: Mend b', 'feat: Add coupons'],
  ['feat(cart): a|fix: b', 'feat(cart): add coupons'],
  ['feat(api): a|fix: b', 'feat: add coupons'],
  ['feat(api): a|fix(db): b', 'feat(cart): add coupons'],
  ['cart: a|api: b|net/http: c', 'cart: add coupons'],
  ['[Cart] Add a|[API] Add b|[API] Add c', '[Cart] Add coupons'],
  ['SHOP-1 Add a|SHOP-2 Add b', 'SHOP-12 Add coupons'],
  ['[SHOP-1] add a|[SHOP-2] add b', '[SHOP-12] add coupons'],
  ['WEB-1: Add a|WEB-2: Add b', 'Add coupons'],
  ['feat(SHOP-1): a|fix(SHOP-2): b', 'feat(SHOP-12): add coupons'],
  ['feat: SHOP-1 a|fix: SHOP-2 b', 'feat: SHOP-12 add coupons'],
  ['fix: a (SHOP-1)|fix: b (SHOP-2)', 'feat: add coupons (SHOP-12)'],
])('after the log %j proposes %j', (log, subject) => {
  expect(propose(log, undefined, undefined, 'Use UTF-8. See SHOP-12.')).toBe(subject)
})

it('tells the type, and keeps what a title says by itself', () => {
  expect(propose('feat: a', 'Fix the sum.')).toBe('fix: fix the sum')
  expect(propose('feat: a', 'Explain it', ['README.md'])).toBe('docs: explain it')
  expect(propose('feat: a', 'API keys for {ticket}')).toBe('feat: API keys for {ticket}')
  expect(propose('feat: a', 'perf(db)!: Use an index')).toBe('perf(db)!: use an index')
  expect(propose('SHOP-1: A|SHOP-2: B', '[SHOP-3] Add it')).toBe('SHOP-3: Add it')
  expect(propose('feat: a', 'word '.repeat(40))).toMatch(/^feat: [a-z ]{80,93}…$/)
  expect(wrapBody(`- ${'word '.repeat(15)}end`)).toBe(`- ${'word '.repeat(14).trim()}\n  word end`)
})

it.each([
  ['feature/{ticket}-{slug}', 'SHOP-12', 'feature/SHOP-12-fix-it'],
  ['feature/{ticket}-{slug}', null, 'feature/shop-12-fix-it'],
  ['{slug}/{ticket}', null, 'shop-12-fix-it'],
  ['{ticket}', null, 'downbeat/shop-12-fix-it'],
])('names a branch by %j with the ticket %j', (branch, ticket, name) => {
  expect(branchNameFor('SHOP-12 Fix it', { branch, ticket, style: styleOf([]) })).toBe(name)
})

it('takes trailers from the template alone, and leaves out a ticket that is missing', () => {
  const task = { title: 'Fix it', summary: 'Acked-by: {run}', task: 'a', run: 'r', paths: [] }
  const naming = { ticket: null, style: styleOf([]) }
  expect(taskMessage(task, naming)).toEqual({ message: 'Fix it\n\nAcked-by: {run}', trailers: {} })
  const commit = '{type}({ticket}): {title}\n\nRefs: {ticket}\nBy: {run}\nBy: {task}'
  expect(taskMessage(task, { ...naming, commit })).toEqual({
    message: 'fix: Fix it',
    trailers: { By: ['r', 'a'] },
  })
  expect(taskMessage(task, { ...naming, commit: 'chore: {ticket}\n\nx' }).message).toBe(
    'Fix it\n\nx',
  )
})

it.each([
  [{ branch: 'x/{title}' }, 'templates.branch has {title}, but its placeholders are {slug},'],
  [{ branch: 'x/{slug' }, 'has {slug, but'],
  [{ branch: 'my work/{slug}' }, 'git refuses for a branch, because of " "'],
  [{ branch: '{slug}.lock' }, 'because of ".lock"'],
  [{ branch: ' ' }, 'templates.branch is empty'],
  [{ commit: '{titel}' }, 'templates.commit has {titel}'],
  [{ commit: 'x\n\ndownbeat-task: y' }, 'must leave out the Downbeat-Task trailer'],
  [{ commit: 3 }, 'templates.commit must be text'],
])('refuses the templates %j', (templates, cause) => {
  expect(() => parseDownbeatJson(JSON.stringify({ templates }), 'downbeat.json')).toThrow(cause)
})
