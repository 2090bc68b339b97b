import { describe, expect, it } from 'vitest'
import { runNews } from '../../src/main/desktop/run-news.ts'
import type { RunSummary } from '../../src/shared/views/run.ts'

const run = (status: string, more = {}) =>
  ({ status, settled: false, attention: null, archived: false, ...more }) as RunSummary

describe('what a change to a run is announced as', () => {
  it.each([
    ['a plan reaching review', run('planning'), run('review'), 'Ready for review'],
    ['a run first seen at review', undefined, run('review'), 'Ready for review'],
    ['a finish', run('running'), run('done'), 'Finished'],
    ['a failure', run('running'), run('failed'), 'Failed'],
    [
      'a held task while others go on',
      run('running'),
      run('running', { attention: 'a' }),
      'Needs you',
    ],
    [
      'a second held task',
      run('running', { attention: 'a' }),
      run('running', { attention: 'b' }),
      'Needs you',
    ],
    [
      'a limit that waits for a click',
      run('running'),
      run('limited', { settled: true }),
      'Needs you',
    ],
    [
      'a long wait for a worker',
      run('running'),
      run('running', { digest: { need: 'No worker serves it.' } }),
      'Needs you',
    ],
    ['trouble straight after review', run('review'), run('needs-human'), 'Needs you'],
    [
      'a run that pauses itself',
      run('running'),
      run('paused', { pausedItself: true }),
      'Needs you',
    ],
  ])('announces %s', (_, before, after, news) => {
    expect(runNews(before, after)).toBe(news)
  })

  it.each([
    ['an edit at review', run('review'), run('review')],
    ['a change to a finished run', run('done'), run('done')],
    ['a limit that ends by itself', run('running'), run('limited')],
    ['what the person did', run('running'), run('cancelled')],
    ['their own pause', run('running'), run('paused', { digest: { need: 'Paused.' } })],
    [
      'the same held task again',
      run('running', { attention: 'a' }),
      run('needs-human', { attention: 'a' }),
    ],
    ['an archived run', run('running'), run('failed', { archived: true })],
  ])('keeps quiet about %s', (_, before, after) => {
    expect(runNews(before, after)).toBeNull()
  })
})
