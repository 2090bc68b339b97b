import { expect, it, onTestFinished } from 'vitest'
import { liftLimit } from '../../src/main/scripted/account.ts'
import { DEFAULT_SETTINGS } from '../../src/shared/settings.ts'
import { forTask, planner, planOf, setUpApp, write } from '../support/app.ts'
import { startRealClis } from '../support/real-clis.ts'
import { createRepository } from '../support/repository.ts'
import { judged, reviewsOf } from '../support/review.ts'
import { LANDED, limitedRun } from './limited-run.ts'
import { PROVIDERS } from './players.ts'

const RULE = 'Name every variable after a bird.'
/** Each CLI gets the file that it would not read by itself. */
const INSTRUCTIONS = { claude: 'AGENTS.md', codex: 'CLAUDE.md' }

it.each(PROVIDERS)(
  'the real %s plans a run and carries it out, in one session through a limit and a restart',
  { timeout: 300_000 },
  async (provider) => {
    const clis = await startRealClis(limitedRun)
    onTestFinished(() => clis.close())
    const repo = createRepository({ 'README.md': '# Sample\n', [INSTRUCTIONS[provider]]: RULE })
    const world = await setUpApp({ repo, env: clis.env })
    const run = await world.start(undefined, { settings: { agent: provider } })
    await run.answer({ action: 'approve' })

    const { notices } = await run.until(({ status }) => status === 'limited')
    expect(notices).toMatchObject([{ provider, until: expect.closeTo(Date.now() + 7_200_000, -6) }])

    await world.restart()
    expect(await run.get()).toMatchObject({ status: 'limited', notices })
    liftLimit(clis.folder, provider)
    await world.app.call('run.resume', { runId: run.runId })

    expect(await run.settled()).toMatchObject({
      status: 'done',
      tasks: [{ attempt: 1 }, { attempt: 1 }],
    })
    for (const [path, content] of Object.entries(LANDED)) expect(await run.show(path)).toBe(content)
    expect(clis.calls()).toMatchObject([
      { provider, readOnly: true, ending: 'answer' },
      { task: 'greet', ending: 'limit' },
      { task: 'greet', ending: 'done', session: clis.calls()[1]?.session },
      { task: 'part', ending: 'done' },
    ])
    expect(clis.requests.map(({ body }) => body.includes(RULE))).not.toContain(false)
  },
)

const SUM = 'export const sum = (list) => list.reduce((a, b) => a + b'
const TEST = `import assert from 'node:assert'\nimport { sum } from './sum.mjs'\nassert.equal(sum([1, 2]), 3)\n`

it.each([PROVIDERS, PROVIDERS.toReversed()])(
  'the real %s cuts a corner, and mends it once the real %s has caught it',
  { timeout: 300_000 },
  async (author, reviewer) => {
    const clis = await startRealClis({
      rules: [
        reviewsOf(
          'sum',
          { steps: [{ read: 'sum.mjs' }], ...judged(['met', 'unmet'], {}, 'sum.mjs') },
          judged(['met', 'met'], {}, 'sum.mjs'),
        ),
        forTask(
          'sum',
          [write('sum.mjs', `${SUM})\n`), write('sum.test.mjs', TEST)],
          [{ read: 'sum.mjs' }, { edit: 'sum.mjs', old: 'a + b', new: 'a + b, 0' }],
        ),
        planner('Closing report', { requirements: [] }),
      ],
    })
    onTestFinished(() => clis.close())
    const world = await setUpApp({ env: clis.env })
    const acceptance = ['The sum of 1 and 2 is 3.', 'The sum of nothing is 0.']
    const run = await world.start(
      planOf({ id: 'sum', writes: ['sum.mjs', 'sum.test.mjs'], acceptance }),
      {
        settings: { agent: author, verify: DEFAULT_SETTINGS.run.verify },
        commands: { testCommand: 'node {files}' },
      },
    )

    const criteria = acceptance.map((text) => ({ text, verdict: 'met' }))
    expect(await run.settled()).toMatchObject({
      status: 'done',
      tasks: [
        { evidence: { tests: 'proven', reviewer: expect.stringContaining(reviewer), criteria } },
      ],
    })
    expect(await run.show('sum.mjs')).toBe(`${SUM}, 0)`)
    const calls = clis.calls().filter(({ task }) => task === 'sum')
    expect(calls).toMatchObject([
      { provider: author, readOnly: false },
      { provider: reviewer, readOnly: true },
      { session: calls[0]?.session, prompt: expect.stringContaining(`Not met: ${acceptance[1]}`) },
      { provider: reviewer, readOnly: true },
    ])
  },
)
