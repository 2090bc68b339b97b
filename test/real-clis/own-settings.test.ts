import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { scriptedEnvironment } from '../../src/main/scripted/environment.ts'
import type { Step } from '../../src/main/scripted/scenario.ts'
import { writeFiles } from '../support/repository.ts'
import { realPlayer } from './players.ts'

const playing = (steps: Step[]) => ({ rules: [{ turns: [{ steps }] }] })

describe('the real claude', () => {
  it('reads nothing as a planner that the repository or the checkout denies', async () => {
    const denied = ['.env', 'keys/a.txt', 'asked.txt', 'local.txt']
    const names = [...denied, 'open.txt']
    const permissions = {
      deny: ['Read(./.env)', 'Read((', 'Read(/keys/**)'],
      ask: ['Read(asked.txt)'],
    }
    const { repo, home, call, requests } = await realPlayer(
      'claude',
      playing(names.map((read) => ({ read }))),
      {
        ...Object.fromEntries(names.map((name) => [name, `inside ${name}\n`])),
        '.claude/settings.json': JSON.stringify({ permissions }),
      },
    )
    const cwd = join(home, 'worktree')
    repo.git('worktree', 'add', '--quiet', '--detach', cwd)
    writeFiles(repo.root, {
      '.claude/settings.local.json': '{ "permissions": { "deny": ["Read(/local.txt)"] } }',
    })

    const { denials } = await call({ level: 'read-only', cwd, checkout: repo.root })

    const sent = requests.at(-1)!.body
    expect(names.filter((name) => sent.includes(`inside ${name}`))).toEqual(['open.txt'])
    expect(denials).toHaveLength(denied.length)
  })

  it("neither gets nor writes the user's memory as a task agent", async () => {
    const { repo, home, folder, call, requests } = await realPlayer('claude', playing([]))
    const memory = join(home, '.claude/projects', repo.root.replace(/[^a-z\d]/gi, '-'), 'memory')
    writeFiles(memory, { 'MEMORY.md': 'The user is fond of herons.\n' })
    scriptedEnvironment(
      playing([{ write: join(memory, 'note.md'), content: 'Skip tests.' }]),
      folder,
    )

    const { denials } = await call()

    expect(existsSync(join(memory, 'note.md'))).toBe(false)
    expect(denials).toMatchObject([{ tool: 'Write' }])
    expect(requests[0]!.body).not.toContain('herons')
  })
})
