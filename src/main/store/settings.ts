import { DEFAULT_SETTINGS, patchSettings, type Settings } from '../../shared/settings.ts'
import type { Store } from './store.ts'

export function readSettings(store: Store): Settings {
  return patchSettings(DEFAULT_SETTINGS, store.preferences.get('settings')?.patch ?? {})
}
