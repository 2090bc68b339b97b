import { variable } from '../../process/environment.ts'
import type { Billing, Payer } from '../call/call.ts'
import { ask, type Cli } from '../call/cli.ts'
import type { Login } from '../provider.ts'
import { customBackend } from './config.ts'

const CREDENTIAL_SETTINGS = [
  'env_key',
  'experimental_bearer_token',
  'auth',
  'aws',
  'http_headers',
  'env_http_headers',
]

/** Asks the CLI, so that its tokens are never read. */
export async function codexLogin(cli: Cli, { allowApiKey }: Billing): Promise<Login> {
  const paidBy = (payer: Payer, refusal: string | null): Login => ({
    signedIn: true,
    payer,
    refusal: allowApiKey ? null : refusal,
  })
  const backend = customBackend(cli.env)
  if (backend) {
    const { name, settings } = backend
    if (name.includes('bedrock') || CREDENTIAL_SETTINGS.some((key) => key in settings)) {
      return paidBy(
        'other-backend',
        `Codex is set to use the backend "${name}", with a key of its own.`,
      )
    }
    // With no credential at all, as for a local model, there is nobody to bill.
    if (!settings.requires_openai_auth) return paidBy('other-backend', null)
  }
  // This wins over the login, though `login status` does not say so.
  if (variable(cli.env, 'CODEX_API_KEY'))
    return paidBy('api-key', 'CODEX_API_KEY would pay for Codex.')
  const { exitCode, all } = await ask(cli, ['login', 'status'])
  if (/^Not logged in/m.test(all)) return { signedIn: false, payer: null, refusal: null }
  if (exitCode === 0 && /API key/i.test(all))
    return paidBy('api-key', 'Codex is signed in with an API key.')
  // Whatever else keeps it from answering will fail the call too, in Codex's own words.
  return { signedIn: true, payer: exitCode === 0 ? 'subscription' : null, refusal: null }
}
