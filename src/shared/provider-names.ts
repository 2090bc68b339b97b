// Apart from the schemas, so that the window paints before it loads zod.
import type { ProviderId } from './settings.ts'

export const PROVIDER_NAMES: Record<ProviderId, string> = { claude: 'Claude', codex: 'Codex' }
