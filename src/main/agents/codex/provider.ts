import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../../shared/input-error.ts'
import { without } from '../../process/environment.ts'
import { replaceFile } from '../../process/job-files.ts'
import { billingStop } from '../call/billing.ts'
import { callFile } from '../call/call-files.ts'
import type { Provider } from '../provider.ts'
import { codexArguments } from './arguments.ts'
import { codexHome, hasWindowsSandbox, hooksOf, mcpServersOf } from './config.ts'
import { codexEvents } from './events.ts'
import { SIGN_IN } from './failure.ts'
import { codexLogin } from './login.ts'
import { readRateLimits, spendsCredits } from './quota.ts'
import { createCodexReader } from './reader.ts'
import { readRollout } from './rollout.ts'
import { strictSchema } from './strict-schema.ts'

export const codex: Provider = {
  id: 'codex',
  name: 'Codex',
  installCommand: 'npm install -g @openai/codex',
  signInCommand: SIGN_IN,
  events: codexEvents,
  createReader: createCodexReader,
  login: codexLogin,
  readQuota: async (cli) => (await readRateLimits(cli))?.windows ?? null,
  resumeArgs: (sessionId) => ['resume', sessionId],

  validate({ effort, denyTools = [] }) {
    // Which efforts exist depends on the model, and the server refuses the others.
    if (effort !== undefined && !/^[a-z]+$/.test(effort)) {
      throw new InputError(
        `Codex has no effort "${effort}". Choose one such as low, medium or high.`,
      )
    }
    if (denyTools.length > 0) {
      throw new InputError(
        `Codex cannot withhold single tools (${denyTools.join(', ')}). Choose a stricter mode.`,
      )
    }
  },

  obstacle: (role, platform) =>
    platform === 'win32' && !['read-only', 'full'].includes(role.level) && !hasWindowsSandbox(role)
      ? 'Codex could change no file, because its Windows sandbox is not set up. Start `codex` once and set it up, or choose the permissions `full`.'
      : null,

  // Forcing the login method in place of this would make Codex delete the user's login.
  environment: (env, { allowApiKey }) =>
    without(env, ['CODEX_THREAD_ID', ...(allowApiKey ? [] : ['CODEX_API_KEY'])]),

  async prepare(call, cli) {
    const { billing = {}, resume } = call
    // Its output never says who pays, so that is settled beforehand.
    const login = cli && (await codexLogin(cli, billing))
    if (login?.refusal) return billingStop('api-key', login.refusal)
    if (login?.signedIn === false) {
      return {
        kind: 'needs-sign-in',
        command: SIGN_IN,
        message: `Codex is not signed in. Run \`${SIGN_IN}\`.`,
      }
    }
    const onCredits = cli && login?.payer === 'subscription' && (await spendsCredits(cli))
    if (onCredits && !billing.allowOverage) {
      return billingStop('overage', 'Codex has used up the subscription and would spend credits.')
    }
    if (call.schema)
      replaceFile(callFile(call.dir, 'schema'), JSON.stringify(strictSchema(call.schema)))
    return {
      args: codexArguments(call),
      payer: onCredits ? 'overage' : (login?.payer ?? null),
      tokensBefore: resume ? (await readRollout(call.env, resume))?.tokens : undefined,
    }
  },

  rules: () => [
    // With no network, Codex reports that it is reconnecting for ever.
    { when: { type: 'error' }, effect: 'noise' },
    { when: { type: 'turn.completed' }, effect: 'final' },
    { when: { type: 'turn.failed' }, effect: 'final' },
    {
      when: { type: 'item.started' },
      unless: [{ item: { type: 'todo_list' } }],
      effect: 'tool-starts',
      id: 'item.id',
    },
    { when: { type: 'item.completed' }, effect: 'ends', id: 'item.id' },
  ],

  ownInstructions: ({ cwd }) => [
    existsSync(join(cwd, 'AGENTS.override.md')) ? 'AGENTS.override.md' : 'AGENTS.md',
  ],

  context(role) {
    const home = codexHome(role.env)
    const files = home ? [join(home, 'AGENTS.override.md'), join(home, 'AGENTS.md')] : []
    return {
      instructions: files.filter((path) => existsSync(path)).slice(0, 1),
      hooks: hooksOf(role),
      mcpServers: mcpServersOf(role).map(({ name }) => ({
        name,
        allowed: role.mcpServers?.includes(name) ?? false,
      })),
    }
  },
}
