import { expect, it } from 'vitest'
import { runCampaign } from './campaign.ts'

// It runs dist/, which `npm test` builds first. `npm run chaos` is the long version.
it.skipIf(process.platform === 'win32')(
  'keeps its promises in a run that is killed again and again',
  { timeout: 600_000 },
  async () => {
    const { trials, failures } = await runCampaign({
      seed: 'short',
      kills: 12,
      parallel: 1,
      reach: 16,
      mishapsPerRun: 2,
    })

    expect(failures).toEqual([])
    expect(trials.flatMap(({ kills }) => kills)).toHaveLength(12)
  },
)
