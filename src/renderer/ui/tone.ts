export type Tone = 'dim' | 'accent' | 'running' | 'done' | 'waiting' | 'failed'

export const TEXT_TONES: Record<Tone, string> = {
  dim: 'text-dim',
  accent: 'text-accent',
  running: 'text-running',
  done: 'text-done',
  waiting: 'text-waiting',
  failed: 'text-failed',
}
