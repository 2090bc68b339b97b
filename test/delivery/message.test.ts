import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { planOf, setUpApp } from '../support/app.ts'
import { createRepository, writeFiles } from '../support/repository.ts'

it('proposes a message that the hook takes, and keeps one of the conductor until a commit has it', async () => {
  const { repo, ...world } = await setUpApp({
    repo: createRepository({
      'downbeat.json': JSON.stringify({
        templates: { branch: '{type}/{ticket}-{slug}', commit: '{subject}\n\nRefs: {ticket}' },
      }),
    }),
  })
  const hook = `#!/bin/sh\nhead -1 "$1" | grep -qE '^(feat|fix): ' || { echo 'No type.'; exit 1; }\n`
  writeFiles(repo.root, { '.git/hooks/commit-msg': hook })
  chmodSync(join(repo.root, '.git/hooks/commit-msg'), 0o755)
  const run = await world.start(planOf('a'), { spec: 'Do SHOP-12.' })
  const { branch } = await run.settled()
  expect(branch).toBe('feat/SHOP-12-sample-work')
  expect(repo.git('log', '-1', '--format=%s%n%(trailers)', branch)).toMatch(
    /^feat: task a\nRefs: SHOP-12\nDownbeat-Task: \S+$/,
  )
  const squash = async (message: string) => {
    await run.do('run.deliver', { method: 'squash', message })
    return (await run.settled()).delivery
  }

  await expect(squash(' \n')).rejects.toThrow('The commit message is empty.')
  expect(await squash('Mine')).toMatchObject({ state: 'refused', message: 'No type.' })
  expect((await run.do('run.message')).own).toBe('Mine')
  expect((await run.deliver('merge'))?.message).toBe('No type.')

  repo.write({ 'a.txt': 'in the way' })
  expect((await squash('\uFEFFfix: $(mine)\r\n\r\n# 理由\r\n'))?.state).toBe('refused')
  repo.write({ 'a.txt': null })
  expect((await run.deliver('merge'))?.state).toBe('delivered')
  expect(repo.git('log', '-1', '--format=%B')).toBe('fix: $(mine)\n\n# 理由')

  await run.comment('b.txt', 'Add it')
  await run.do('run.requestChanges', { requirements: [] })
  await run.settled()
  expect((await run.deliver('merge'))?.state).toBe('delivered')
  expect(repo.git('log', '-1', '--format=%s')).toBe('feat: sample work')
})
