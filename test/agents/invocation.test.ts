import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import { z } from 'zod'
import { readPrompt } from '../../src/main/agents/call/call-files.ts'
import { describeRoles } from '../../src/main/agents/call/roles.ts'
import { resumeCommand } from '../../src/main/agents/call/session.ts'
import { InputError } from '../../src/shared/input-error.ts'
import {
  removeTemporaryFolders,
  temporaryFolder,
  writeFiles,
  type Files,
} from '../support/repository.ts'
import { after, fakeCall, SESSION } from './support.ts'

afterAll(removeTemporaryFolders)

const done = { reply: 'Done.' }
function folderWith(files: Files): string {
  const folder = temporaryFolder()
  writeFiles(folder, files)
  return folder
}

describe('a command line', () => {
  it('lets Claude run each part of an allowed command, and any only at the full level', async () => {
    const { args } = (
      await fakeCall('claude', done, { allow: [`npm run lint && node -e "a; b" 2>&1`] })
    ).started
    expect(args).toEqual(
      expect.arrayContaining([
        'Bash(npm run lint *)',
        'Bash(node -e "a; b" *)',
        'Bash(git diff *)',
      ]),
    )
    expect(args).not.toContain('Bash')
    expect(
      after((await fakeCall('claude', done, { level: 'full' })).started.args, '--allowedTools'),
    ).toBe('Bash')
  })

  it('repeats every flag of Codex before resume', async () => {
    const { args } = (
      await fakeCall('codex', done, { resume: SESSION, model: 'm', effort: 'high' })
    ).started
    expect(args.slice(-3)).toEqual(['resume', SESSION, '-'])
    expect([after(args, '-s'), after(args, '-m')]).toEqual(['workspace-write', 'm'])
    expect(args).toContain('model_reasoning_effort="high"')
  })

  it('never carries the prompt, and never lets one start with a slash', async () => {
    const prompt = `/usage\n${'long line\n'.repeat(5000)}`
    const { started, call } = await fakeCall('claude', done, { prompt })
    expect(started.args.join()).not.toContain('long line')
    expect(await readPrompt(call.dir)).toBe(`Your instructions:\n\n${prompt}`)
  })

  it('is not made for a session id that is none', async () => {
    expect(await fakeCall('codex', done, { resume: 'last' })).toMatchObject({
      verdict: { kind: 'session-unknown' },
      sessionId: null,
      started: undefined,
    })
  })

  it.each([
    ['claude', { effort: 'extreme' }],
    ['claude', { model: '--bare' }],
    ['claude', { prompt: ' \n' }],
    ['claude', { schema: { type: 'array' } }],
    ['codex', { denyTools: ['Bash'] }],
    ['codex', { timeoutMs: Infinity }],
    ['gemini', {}],
  ])('is refused for %s with %o', async (provider, more) => {
    await expect(fakeCall(provider, done, more)).rejects.toThrow(InputError)
  })

  it('for a terminal quotes the folder', () => {
    const session = { sessionId: SESSION, cwd: "/it's $here" }
    expect(resumeCommand({ provider: 'claude', ...session }, 'linux')).toBe(
      `cd '/it'\\''s $here' && claude --resume ${SESSION}`,
    )
    expect(resumeCommand({ provider: 'codex', ...session }, 'win32')).toBe(
      `Set-Location -LiteralPath '/it''s $here'; codex resume ${SESSION}`,
    )
  })
})

describe('who pays', () => {
  const env = {
    ANTHROPIC_API_KEY: 'k',
    ANTHROPIC_AUTH_TOKEN: 't',
    CLAUDE_CODE_USE_BEDROCK: '1',
    CODEX_API_KEY: 'c',
  }

  it('is not chosen by the environment', async () => {
    const { started, payer } = await fakeCall('claude', done, { env })
    expect(Object.keys(started.env)).toEqual([
      'CODEX_API_KEY',
      'CLAUDE_CODE_DISABLE_BACKGROUND_TASKS',
      'BASH_DEFAULT_TIMEOUT_MS',
    ])
    expect(JSON.parse(after(started.args, '--settings')).env).toMatchObject({
      ANTHROPIC_API_KEY: '',
    })
    expect(payer).toBe('subscription')
    expect((await fakeCall('codex', done, { env })).started.env).not.toHaveProperty('CODEX_API_KEY')
  })

  it.each(['VERTEX', 'FOUNDRY', 'MANTLE', 'ANTHROPIC_AWS', 'ANTHROPIC_GOOGLE_CLOUD', 'GATEWAY'])(
    'is not the backend that CLAUDE_CODE_USE_%s selects',
    async (backend) => {
      const name = `CLAUDE_CODE_USE_${backend}`
      const { started } = await fakeCall('claude', done, { env: { [name]: '1' } })
      expect(started.env).not.toHaveProperty(name)
      expect(started.args.join(' ')).toContain(`"${name}":""`)
    },
  )

  it('can be chosen on purpose', async () => {
    expect(await fakeCall('claude', done, { env, billing: { allowApiKey: true } })).toMatchObject({
      started: { env },
      payer: 'other-backend',
    })
  })

  it("is not a repository's key helper: no request is made", async () => {
    const cwd = folderWith({ '.claude/settings.json': '\uFEFF{ "apiKeyHelper": "echo key" }' })
    expect(await fakeCall('claude', done, { cwd })).toMatchObject({
      verdict: { kind: 'billing-stop', cause: 'api-key' },
      started: undefined,
    })
  })
})

describe('a schema', () => {
  const answer = z.object({
    tasks: z.array(
      z.object({ id: z.string(), note: z.string().optional(), agent: z.string().nullable() }),
    ),
  })
  const schema = z.toJSONSchema(answer, { io: 'input' })

  it('names no draft to Claude', async () => {
    const { started } = await fakeCall('claude', done, { schema })
    expect(JSON.parse(after(started.args, '--json-schema'))).toEqual({
      ...schema,
      $schema: undefined,
    })
  })

  it('is made strict for Codex, whose answer then fits the original', async () => {
    const reply = JSON.stringify({ tasks: [{ id: 'a', note: null, agent: null }] })
    const { started, structured } = await fakeCall('codex', { reply }, { schema })
    const sent = JSON.parse(readFileSync(after(started.args, '--output-schema'), 'utf8'))
    expect(sent.properties.tasks.items).toMatchObject({
      required: ['id', 'note', 'agent'],
      additionalProperties: false,
    })
    expect(structured).toStrictEqual({ tasks: [{ id: 'a', agent: null }] })
  })
})

describe("a repository's instructions", () => {
  const both = { 'CLAUDE.md': '\uFEFFUse tabs.\r\n', 'AGENTS.md': 'Use spaces.' }

  it.each([
    ['claude', 'read-only', both, ['AGENTS.md', 'CLAUDE.md']],
    ['claude', 'edit', both, ['AGENTS.md']],
    ['codex', 'edit', both, ['CLAUDE.md']],
    ['codex', 'edit', { ...both, 'AGENTS.md': 'Use tabs.' }, []],
    ['codex', 'read-only', { ...both, 'CLAUDE.md': '@AGENTS.md\n' }, []],
    ['claude', 'edit', { ...both, 'CLAUDE.md': 'See @AGENTS.md first.' }, []],
  ] as const)('reach %s at %s once (%o)', async (provider, level, files, added) => {
    const { prompt } = (await fakeCall(provider, done, { cwd: folderWith(files), level })).started
    expect(prompt.match(/(?<=^## The repository's ).*/gm) ?? []).toEqual(added)
    expect(prompt).not.toMatch(/[\r\uFEFF]/)
  })

  it('are not read through a link out of the repository', async () => {
    const cwd = temporaryFolder()
    symlinkSync(join(folderWith({ private: 'secret' }), 'private'), join(cwd, 'CLAUDE.md'))
    expect((await fakeCall('codex', done, { cwd })).started.prompt).toBe('Do it.')
  })

  it('are described for each role, with hooks and MCP servers', () => {
    const HOME = folderWith({ '.claude.json': '{ "mcpServers": { "docs": {}, "mail": {} } }' })
    const cwd = folderWith({
      'CLAUDE.md': 'Hi',
      '.claude/settings.json': '{ "hooks": { "Stop": [] } }',
    })
    const servers = (docs: boolean) => [
      { name: 'docs', allowed: docs },
      { name: 'mail', allowed: false },
    ]
    expect(describeRoles('claude', { cwd, env: { HOME }, mcpServers: ['docs'] })).toEqual({
      planner: { instructions: ['CLAUDE.md'], hooks: [], mcpServers: servers(false) },
      task: {
        instructions: ['CLAUDE.md'],
        hooks: [{ event: 'Stop', source: join(cwd, '.claude/settings.json') }],
        mcpServers: servers(true),
      },
    })
  })
})

it("turns off Codex's MCP servers but those allowed, and copies none of their settings", async () => {
  const HOME = folderWith({
    '.codex/config.toml':
      '[mcp_servers.docs]\ncommand = "d"\n[mcp_servers."my.mail"]\nurl = "http://localhost/?key=secret"\n',
  })
  const { args } = (await fakeCall('codex', done, { env: { HOME }, mcpServers: ['docs'] })).started
  expect(args).toContain(
    'mcp_servers={"docs"={default_tools_approval_mode="approve"},"my.mail"={enabled=false,url="http://localhost"}}',
  )
})
