import { expect, it } from 'vitest'
import { DEFAULT_SETTINGS, patchSettings, settingsPatchSchema } from '../../src/shared/settings.ts'

it('keeps billing settings that were stored before a provider existed', () => {
  const claude = { allowApiKey: true, allowOverage: false }
  expect(
    patchSettings(DEFAULT_SETTINGS, settingsPatchSchema.parse({ billing: { claude } })).billing,
  ).toEqual({ claude, codex: { allowApiKey: false, allowOverage: false } })
})
