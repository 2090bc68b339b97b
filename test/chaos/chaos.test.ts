import { expect, it } from 'vitest'
import { runCampaign } from './campaign.ts'

// It runs dist/, which `npm test` builds first. `npm run chaos` is the long version.
it.skipIf(process.platform === 'win32')(
  'ends a run that is killed again and again just as it ends an undisturbed one',
  { timeout: 600_000 },
  async () => {
    const { undisturbed, trials, failures } = await runCampaign({
      seed: 'short',
      kills: 12,
      parallel: 1,
      reach: 16,
    })

    expect(failures).toEqual([])
    expect(trials.flatMap(({ kills }) => kills)).toHaveLength(12)
    expect(undisturbed.calls).toEqual([
      'break the check',
      'go on after the limit',
      'hit the limit',
      'mend the check',
      'plan',
      'resolve the conflict',
      'take a side',
      'take a side',
    ])
  },
)
