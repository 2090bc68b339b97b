import { mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { cacheFolder } from '../../bin/runtime/cache-folder.mjs'
import { readCalls } from '../../src/main/scripted/calls.ts'
import type { Scenario } from '../../src/main/scripted/scenario.ts'
import { builtAgents } from './built.ts'
import { installRealClis } from '../real-clis/install.ts'
import { startModelServer } from './model-server/server.ts'
import { isolatedGit, writeFiles } from './repository.ts'

export const SUBSCRIPTION_TOKEN = 'scripted-subscription-token'

/**
 * The real `claude` and `codex`, signed in to made-up subscriptions, with a model that plays the
 * scenario. Give `env` to a process as its whole environment, and call `close` afterwards.
 */
export async function startRealClis(scenario: Scenario) {
  const bins = await installRealClis()
  // Codex refuses to set up its helper programs in a home under the system's temporary folder.
  const root = mkdtempSync(join(cacheFolder, 'test-home-'))
  const home = join(root, 'home')
  const folder = join(root, 'scenario')
  const { DOWNBEAT_SCENARIO, DOWNBEAT_KEEPER_BIN } = builtAgents(scenario, folder)
  const server = await startModelServer(DOWNBEAT_SCENARIO)
  const { claude, codex } = scenario.accounts ?? {}
  writeFiles(home, {
    '.claude/.credentials.json': claude?.signedIn === false ? null : claudeLogin(),
    '.claude/settings.json': '{}',
    '.codex/auth.json': codex?.signedIn === false ? null : codexLogin(),
    '.codex/config.toml': codexConfig(server.url),
  })

  const env: Record<string, string> = {
    PATH: process.env.PATH ?? '',
    HOME: home,
    ...isolatedGit,
    DOWNBEAT_KEEPER_BIN,
    DOWNBEAT_CLAUDE_BIN: bins.claude,
    DOWNBEAT_CODEX_BIN: bins.codex,
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    ANTHROPIC_BASE_URL: server.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
    CODEX_HOME: join(home, '.codex'),
    CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${server.url}/oauth/token`,
    // The server forwards nothing, so as a proxy it ends any request meant for another host.
    HTTPS_PROXY: server.url,
    HTTP_PROXY: server.url,
    NO_PROXY: '127.0.0.1',
  }

  return {
    env,
    home,
    /** The scenario's folder, for `liftLimit` or to change the scenario with `scriptedEnvironment`. */
    folder,
    requests: server.requests,
    /** The server cannot see a call's `pid`, `argv` or `slot`. */
    calls: () => readCalls(folder),
    async close() {
      await server.close()
      rmSync(root, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}

const inAYear = () => Date.now() + 365 * 86_400_000

function claudeLogin() {
  return JSON.stringify({
    claudeAiOauth: {
      accessToken: SUBSCRIPTION_TOKEN,
      expiresAt: inAYear(),
      scopes: ['user:inference', 'user:profile'],
      subscriptionType: 'max',
    },
  })
}

function codexLogin() {
  const part = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url')
  const claims = {
    exp: Math.floor(inAYear() / 1000),
    'https://api.openai.com/auth': { chatgpt_plan_type: 'plus', chatgpt_account_id: 'scripted' },
  }
  return JSON.stringify({
    auth_mode: 'chatgpt',
    last_refresh: new Date().toISOString(),
    tokens: {
      id_token: `${part({ alg: 'none' })}.${part(claims)}.unsigned`,
      access_token: SUBSCRIPTION_TOKEN,
      refresh_token: 'scripted',
      account_id: 'scripted',
    },
  })
}

function codexConfig(url: string) {
  return `openai_base_url = "${url}/v1"
chatgpt_base_url = "${url}/backend-api/"
cli_auth_credentials_store = "file"
check_for_update_on_startup = false

[analytics]
enabled = false

[features]
plugins = false
apps = false
`
}
