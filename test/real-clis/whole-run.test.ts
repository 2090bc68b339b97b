import { expect, it, onTestFinished } from 'vitest'
import { liftLimit } from '../../src/main/scripted/account.ts'
import { setUpApp } from '../support/app.ts'
import { startRealClis } from '../support/real-clis.ts'
import { createRepository } from '../support/repository.ts'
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
