import { createHash } from 'node:crypto'
import { messageOf } from '../../src/shared/message-of.ts'
import { bundleHost } from './built.ts'
import type { Kill } from './life.ts'
import { type Mishap, MISHAPS } from './mishaps.ts'
import { runTrial, type Trial } from './trial.ts'

export interface Tally {
  trials: Trial[]
  failures: string[]
}

export interface Campaign {
  seed: string
  kills: number
  /** Runs at a time. Each spends much of its time waiting, so it pays to have more than cores. */
  parallel: number
  /** The most updates that the app gets to publish before a kill, while the run is getting on. */
  reach: number
  mishapsPerRun: number
  onRun?: (line: string, tally: Tally) => void
}

/** A check that is cut short starts over, so a run that is stuck at one is given longer and longer. */
const GROWTH = 1.4
const MAX_DELAY_MS = 80
const SHARE_WITH_GIT = 1 / 3

/** Kills whole runs until `kills` have struck. */
export async function runCampaign(campaign: Campaign): Promise<Tally> {
  const { seed, kills, parallel, reach, mishapsPerRun, onRun } = campaign
  const script = await bundleHost()
  const tally: Tally = { trials: [], failures: [] }
  let struck = 0
  let started = 0

  async function work() {
    while (struck < kills) {
      const mishaps = draw(seed, started++, mishapsPerRun)
      const name = `run ${started} (${mishaps.map(({ id }) => id).join(', ')})`
      let lives = 0
      try {
        const trial = await runTrial(script, mishaps, {
          next: (fruitless) =>
            struck < kills
              ? killOf(`${seed}/${name}/${lives++}`, reach * GROWTH ** fruitless)
              : undefined,
          onKill: () => struck++,
        })
        tally.trials.push(trial)
        onRun?.(`${name}: sound after ${trial.kills.length} kills`, tally)
      } catch (error) {
        const failure = `${name}: FAILED at start ${lives}: ${messageOf(error)}`
        tally.failures.push(failure)
        onRun?.(failure, tally)
        // Otherwise an app that cannot start would be tried for ever.
        if (lives <= 1) return
      }
    }
  }
  await Promise.all(Array.from({ length: parallel }, work))
  return tally
}

const randomOf = (key: string) => createHash('sha256').update(key).digest().readUInt32BE() / 2 ** 32

/** Deals from a shuffled deck, so that every mishap comes up before the deck is shuffled again. */
function draw(seed: string, run: number, count: number): Mishap[] {
  const hands = Math.ceil(MISHAPS.length / count)
  const rank = ({ id }: Mishap) => randomOf(`${seed}/${Math.floor(run / hands)}/${id}`)
  const first = (run % hands) * count
  return MISHAPS.toSorted((a, b) => rank(a) - rank(b)).slice(first, first + count)
}

const killOf = (key: string, reach: number): Kill => ({
  afterUpdates: Math.floor(randomOf(`${key}/updates`) * (reach + 1)),
  delayMs: randomOf(`${key}/delay`) * MAX_DELAY_MS,
  withGit: randomOf(`${key}/git`) < SHARE_WITH_GIT,
})
