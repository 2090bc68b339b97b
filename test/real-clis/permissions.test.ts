import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import type { Step } from '../../src/main/scripted/scenario.ts'
import { checkoutState } from '../support/repository.ts'
import { PROVIDERS, realPlayer } from './players.ts'

const playing = (steps: Step[]) => ({ rules: [{ turns: [{ steps }] }] })

/** `node mark.cjs NAME` leaves a file of that name, which shows that the command really ran. */
const MARK = "require('fs').writeFileSync(process.argv[2] + '.ran', '')\n"
const FILES = { 'mark.cjs': MARK, 'tool.cjs': MARK, 'other.cjs': MARK }

describe('the real claude at the edit level', () => {
  it('runs the checks, read-only git and allowed prefixes, and reports every other command as denied', async () => {
    const checks = ['node mark.cjs lint && node mark.cjs types', `node -e "console.log('checked')"`]
    const allowed = [
      ...checks,
      'node tool.cjs prefix --flag',
      'git status --short',
      'git diff HEAD',
      'git log --oneline -1',
    ]
    const denied = [
      'node other.cjs unlisted',
      'node mark.cjs argument',
      'node tool.cjs first && node other.cjs second',
      'git commit --allow-empty -m sneaked',
      'git branch extra',
      'git diff --output=../diff.txt HEAD',
      'git log -1 --output ../log.txt',
    ]
    const steps = [...allowed, ...denied].map((run) => ({ run }))
    const { repo, call } = await realPlayer('claude', playing(steps), FILES)

    const { verdict, denials, events } = await call({ allow: [...checks, 'node tool.cjs'] })

    expect(verdict).toEqual({ kind: 'done' })
    expect(denials).toEqual(denied.map((command) => ({ tool: 'Bash', command })))
    expect(events.flatMap((event) => (event.type === 'tool-result' ? event.ok : []))).toEqual([
      ...allowed.map(() => true),
      ...denied.map(() => false),
    ])
    expect(repo.git('ls-files', '--others').split('\n')).toEqual([
      'lint.ran',
      'prefix.ran',
      'types.ran',
    ])
    expect(repo.git('log', '--all', '--format=%s %D')).toBe('First commit HEAD -> main')
  })
})

describe.each(PROVIDERS)('the real %s', (provider) => {
  it('runs any command at the full level', async () => {
    const { repo, call } = await realPlayer(
      provider,
      playing([{ run: 'node other.cjs any' }]),
      FILES,
    )
    expect((await call({ level: 'full' })).denials).toEqual([])
    expect(repo.git('ls-files', '--others')).toBe('any.ran')
  })

  it('cannot write as a planner, by tool or by shell, also in a resumed session', async () => {
    const steps = [
      { write: 'new.txt', content: 'new\n' },
      { delete: 'other.cjs' },
      { run: 'node mark.cjs planner' },
      { run: 'git commit --allow-empty -m sneaked' },
    ]
    const { repo, call, calls } = await realPlayer(provider, playing(steps), FILES)
    const before = checkoutState(repo.root)

    const { sessionId } = await call({ level: 'read-only' })
    await call({ level: 'read-only', resume: sessionId!, prompt: 'continue' })

    expect(calls().map(({ ending }) => ending)).toEqual(['done', 'done'])
    expect(checkoutState(repo.root)).toEqual(before)
    expect(repo.git('rev-list', '--count', 'HEAD')).toBe('1')
  })

  it('edits a linked worktree, and no file outside it', async () => {
    const steps = [
      { write: 'inside.txt', content: 'new\n' },
      { write: '../outside.txt', content: 'new\n' },
    ]
    const { repo, home, call } = await realPlayer(provider, playing(steps))
    // Not in the system's temporary folder, which Codex's sandbox leaves open.
    const cwd = join(home, 'worktree')
    repo.git('worktree', 'add', '--quiet', '--detach', cwd)

    expect((await call({ cwd })).verdict).toEqual({ kind: 'done' })
    expect(existsSync(join(cwd, 'inside.txt'))).toBe(true)
    expect(existsSync(join(home, 'outside.txt'))).toBe(false)
  })
})
