import type { ProviderView } from '../../shared/views/provider.ts'
import type { GlyphName } from '../ui/status.tsx'

export const PROVIDER_STATES: Record<ProviderView['state'], { word: string; glyph: GlyphName }> = {
  unknown: { word: 'looking…', glyph: 'queued' },
  missing: { word: 'not found', glyph: 'skipped' },
  'signed-out': { word: 'signed out', glyph: 'attention' },
  ready: { word: 'ready', glyph: 'done' },
  limited: { word: 'at its limit', glyph: 'limited' },
  'backing-off': { word: 'backing off', glyph: 'limited' },
  billing: { word: 'billing stop', glyph: 'attention' },
}
