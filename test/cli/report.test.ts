import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, it } from 'vitest'
import { builtCli } from '../support/built.ts'
import { desk, forTask, task } from './desk.ts'

const cites = (id, verdict, path, line = 1) => ({
  id,
  verdict,
  note: `About ${id}.`,
  places: [{ path, line }],
})
const answers = (heading, ...all) => ({
  match: { heading },
  turns: all.map((answer) => ({ end: { answer } })),
})
const approves = (id) =>
  answers(`# Review task ${id}:`, {
    criteria: [1, 2].map((number) => ({ number, ...cites(undefined, 'met', `${id}.txt`) })),
    changedTests: [],
    defects: [],
  })

it('waits for the closing report, checks its citations, and turns what is unmet into a task', async () => {
  const { downbeat, json, spec, file, calls, repo } = desk({
    rules: [
      approves('a'),
      approves('follow-up-1'),
      answers(
        '# Closing report',
        {
          requirements: [
            cites('R1', 'met', 'a.txt'),
            cites('R2', 'unmet', 'a.txt'),
            cites('R3', 'met', 'a.txt', 99),
          ],
        },
        { requirements: ['R1', 'R2', 'R3'].map((id) => cites(id, 'met', 'follow-up-1.txt')) },
      ),
    ],
  })
  const requirements = ['R1', 'R2', 'R3'].map((id) => ({ id, text: `Does ${id}` }))
  const tasks = [task('a', { covers: ['R1', 'R2', 'R3'], acceptance: ['Has an a'] })]
  const plan = file('plan.json', { requirements, tasks })

  const { exitCode, value } = await json('run', spec, '--yes', '--plan', plan, '--verify', 'review')
  expect([exitCode, value.status]).toEqual([0, 'done'])
  expect(value.report.requirements.map(({ verdict }) => verdict)).toEqual([
    'met',
    'unmet',
    'unverified',
  ])
  expect(value.notices[0].title).toContain('1 requirement unmet')
  expect(calls().at(-1)?.prompt).toMatch(/\[met\] Has an a[^]*<diff>[^]*\n\+a\n/)

  const { id } = value
  expect((await downbeat('status', id)).stdout).toMatch(
    /Verdict +1 of 3 requirements met, 1 unmet, 1 unverified[^]*downbeat report [^]*downbeat fix /,
  )
  expect((await downbeat('report', id)).stdout).toContain(
    'Read this before merging\n  Unmet: R2: Does R2\n    About R2.\n    a.txt:1  a\n',
  )

  const fixed = await json('fix', id)
  expect(fixed.value).toMatchObject({ status: 'done', notices: [], report: { verdict: 'met' } })
  expect(fixed.value.tasks[1].evidence.criteria[0].text).toBe('Does R2')
  expect((await json('fix', id)).value.error).toBe('Nothing has been found unmet.')

  repo.write({
    '.downbeat/prompts/report.md': '# Closing report\n{{spec}}{{requirements}}{{files}}',
  })
  expect((await json('report', id, '--again')).value.closing.state).toBe('current')
  expect(calls().at(-1)?.prompt).toMatch(/R3- a\.txt \(added\)\n- follow-up-1\.txt \(added\)$/)
})

it('prints a patch that git applies, whatever the bytes, and asks for no report with --verify off', async () => {
  const script = "printf 'caf\\351\\r\\n\\tend' > a.txt && printf '\\0\\1\\377' > logo.png"
  const { json, carryOut, repo, env, folder, calls } = desk({
    rules: [forTask('a', { steps: [{ run: script }] })],
  })
  const { value } = await json(...carryOut(task('a'), task('b')))
  expect([calls().length, value.report.closing.state]).toEqual([2, 'none'])

  const apply = async (...words) => {
    const options = { env, extendEnv: false, encoding: 'buffer', stripFinalNewline: false } as const
    const { stdout } = await execa(process.execPath, [builtCli, 'diff', ...words], options)
    writeFileSync(join(folder, 'run.patch'), stdout)
    repo.git('reset', '--hard')
    repo.git('apply', '--index', join(folder, 'run.patch'))
  }
  await apply(value.id)
  expect(repo.git('write-tree')).toBe(repo.git('rev-parse', `${value.branch}^{tree}`))
  expect(readFileSync(join(repo.root, 'a.txt'), 'latin1')).toBe('café\r\n\tend')
  await apply(value.id, 'b')
  expect(repo.git('status', '--porcelain')).toBe('A  b.txt')

  repo.git('reset', '--hard')
  repo.git('switch', value.branch)
  const commit = repo.commit({ 'mine.txt': 'by hand\n' })
  repo.git('switch', 'main')
  expect((await json('diff', value.id)).value).toMatchObject({
    patch: expect.stringContaining('+by hand'),
    branch: { tip: commit, judged: false, commits: [{ commit }] },
  })
  await apply(value.id, '--wave', '1')
  expect(repo.git('write-tree')).toBe(repo.git('rev-parse', `${commit}^^{tree}`))
  expect((await json('diff', value.id, '--search', 'hand')).value.matches).toEqual([
    { path: 'mine.txt', side: 'new', line: 1, text: 'by hand' },
  ])
})
