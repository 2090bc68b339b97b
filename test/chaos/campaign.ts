import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { type Kill, runTrial, type Trial } from './trial.ts'

export interface Campaign {
  seed: string
  kills: number
  /** Runs at a time. Each spends much of its time waiting, so it pays to have more than cores. */
  parallel: number
  /** The most updates that the app gets to publish before a kill, while the run is getting on. */
  reach: number
  onRun?: (line: string) => void
}

/** A check that is cut short starts over, so a run that is stuck at one is given longer and longer. */
const GROWTH = 1.4
const MAX_DELAY_MS = 80
const SHARE_WITH_GIT = 1 / 3

/** Kills whole runs until `kills` have struck, and compares each run with an undisturbed one. */
export async function runCampaign({ seed, kills, parallel, reach, onRun }: Campaign) {
  const reference = runTrial(() => undefined)
  const trials: Trial[] = []
  const failures: string[] = []
  let struck = 0
  let started = 0

  async function work() {
    while (struck < kills) {
      const name = `run ${++started}`
      let lives = 0
      try {
        const trial = await runTrial(
          (fruitless) =>
            struck < kills
              ? killOf(`${seed}/${name}/${lives++}`, reach * GROWTH ** fruitless)
              : undefined,
          () => struck++,
        )
        const undisturbed = await reference
        assert.deepEqual(trial.calls, undisturbed.calls, 'the agent calls differ')
        assert.equal(trial.tree, undisturbed.tree, 'the tree differs')
        trials.push(trial)
        onRun?.(`${name}: sound after ${trial.kills.length} kills (${struck} of ${kills})`)
      } catch (error) {
        failures.push(`${name}: ${String(error)}`)
        onRun?.(`${name}: FAILED: ${String(error)}`)
        // Otherwise an app that cannot start would be tried for ever.
        if (lives <= 1) return
      }
    }
  }
  const [undisturbed] = await Promise.all([reference, ...Array.from({ length: parallel }, work)])
  return { undisturbed, trials, failures }
}

function killOf(key: string, reach: number): Kill {
  const bytes = createHash('sha256').update(key).digest()
  const random = (index: number) => bytes.readUInt32BE(4 * index) / 2 ** 32
  return {
    afterUpdates: Math.floor(random(0) * (reach + 1)),
    delayMs: random(1) * MAX_DELAY_MS,
    withGit: random(2) < SHARE_WITH_GIT,
  }
}
