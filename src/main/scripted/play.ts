import { beats, hang, type Action } from './beats.ts'
import type { Stage } from './stage.ts'
import type { Outcome, Take } from './take.ts'

/** One CLI's way of doing and reporting each part of a turn. */
export interface Voice {
  say(text: string): void
  think(text: string): void
  act(action: Action): Promise<void>
  end(outcome: Outcome): void
}

/** Plays the turn and returns the exit code. */
export async function play(stage: Stage, take: Take, cwd: string, voice: Voice): Promise<number> {
  for await (const beat of beats(stage, take.steps, cwd)) {
    if ('say' in beat) voice.say(beat.say)
    else if ('think' in beat) voice.think(beat.think)
    else await voice.act(beat)
  }
  if (!take.finish) return hang(stage)
  const outcome = take.finish()
  voice.end(outcome)
  return outcome.kind === 'done' || outcome.kind === 'answer' ? 0 : 1
}
