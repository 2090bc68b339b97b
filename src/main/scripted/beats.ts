import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Step } from './scenario.ts'
import type { Stage } from './stage.ts'

export type Speech = Extract<Step, { say: string } | { think: string }>
export type Action = Exclude<
  Step,
  Speech | { pause: number } | { waitFor: string } | { emit: number }
>

/** What the model says and does, each at its time: pauses, waits and bursts are played out here. */
export async function* beats(
  stage: Stage,
  steps: Step[],
  cwd: string,
): AsyncGenerator<Speech | Action> {
  for (const step of steps) {
    if ('pause' in step) await sleep(step.pause * (stage.scenario.pace ?? 1))
    else if ('waitFor' in step) await waitFor(stage, resolve(cwd, step.waitFor))
    else if ('emit' in step) yield* burst(step.emit, step.perSecond ?? Infinity)
    else yield step
  }
}

export async function hang(stage: Stage): Promise<never> {
  for (;;) await idle(stage)
}

async function waitFor(stage: Stage, file: string): Promise<void> {
  while (!existsSync(file)) await idle(stage)
}

async function idle(stage: Stage): Promise<void> {
  // Otherwise a test that fails before it releases its agent would leave it running for good.
  if (!existsSync(stage.folder)) throw new Error("The scenario's folder is gone.")
  await sleep(25)
}

async function* burst(count: number, perSecond: number): AsyncGenerator<Speech> {
  const start = performance.now()
  for (let index = 0; index < count; index++) {
    // Measured from the start, so that late timers do not lower the rate.
    const early = start + (index * 1000) / perSecond - performance.now()
    if (early > 0) await sleep(early)
    yield { say: `event ${index + 1} at ${Date.now()}` }
  }
}
