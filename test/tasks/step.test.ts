import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { taskRowSchema } from '../../src/main/store/rows/task.ts'
import { freshTask } from '../../src/main/tasks/rows.ts'
import {
  holdOf,
  isActive,
  isTakenOver,
  liveRequestOf,
  type Task,
} from '../../src/main/tasks/state.ts'
import type { Decision, TaskEvent } from '../../src/main/tasks/step/events.ts'
import { actionsOn, step } from '../../src/main/tasks/step/step.ts'
import { planSchema } from '../../src/shared/plan/schema.ts'
import { TASK_ACTIONS } from '../../src/shared/views/task.ts'

const fresh: Task = {
  ...freshTask('run', 1, {
    task: planSchema.shape.tasks.element.parse({ id: 'a', title: 'Task a' }),
    origin: { kind: 'plan' },
    wave: 0,
    waitsFor: [],
  }),
  blockedBy: null,
}

const held = (kind: 'question' | 'empty' | 'denied' | 'weakened' | 'hazard'): TaskEvent => ({
  type: 'held',
  hold: { kind, text: 'Held.', items: ['an item'] },
})
const saved: TaskEvent = {
  type: 'progressed',
  changes: { base: 'base', work: { commit: 'commit', tree: 'tree' } },
}
const refused: TaskEvent = { type: 'progressed', changes: { denials: ['make'] } }
const landed: TaskEvent = { type: 'landed', change: { from: 'a', commit: 'b' }, workedMs: 1 }
const asks: TaskEvent = {
  type: 'asked',
  request: { id: 'request', action: 'run', target: 'make all', prefixes: ['make'], until: 1 },
}
const takeOver: Decision = { type: 'takeOver', hasWorktree: true }

const EVENTS: TaskEvent[] = [
  { type: 'note', text: 'A note.' },
  { type: 'retry' },
  { type: 'retry', note: 'Again.', agent: 'codex' },
  { type: 'allow', commands: ['make'] },
  takeOver,
  ...(['stop', 'skip', 'accept', 'handBack', 'started', 'notesHeard'] as const).map((type) => ({
    type,
  })),
  ...(['gateBegan', 'unbatched', 'interrupted', 'requeued'] as const).map((type) => ({ type })),
  ...(['question', 'empty', 'denied', 'weakened', 'hazard'] as const).map(held),
  saved,
  refused,
  { type: 'noteArrived', text: 'A note.' },
  asks,
  { type: 'allow', commands: [], once: true },
  { type: 'answerGiven', id: 'request' },
  ...(['deny', 'withdrawn', 'callEnded'] as const).map((type) => ({ type })),
  { type: 'sessionFreed', command: 'claude --resume' },
  { type: 'queuedToLand', at: 1 },
  { type: 'returned', failure: { kind: 'conflict', summary: 'It conflicts.' } },
  { type: 'caughtUp', changes: { base: 'later' } },
  { type: 'failed', summary: 'It failed.' },
  { type: 'reassigned', agent: 'claude' },
  { type: 'undone', how: 'undo', was: 'b', with: null },
  { type: 'restored' },
  { type: 'redone' },
]
/** They end the story, so they come seldom. */
const ENDINGS: TaskEvent[] = [
  landed,
  { type: 'landed', change: null, workedMs: null },
  { type: 'dropped' },
]

function after(task: Task, ...events: TaskEvent[]): Task {
  return events.reduce((now, event) => {
    const result = step(now, event)
    return 'task' in result ? result.task : now
  }, task)
}

async function always(holds: (before: Task, event: TaskEvent, next: Task) => void) {
  const event = fc.oneof(
    { weight: 30, arbitrary: fc.constantFrom(...EVENTS) },
    { weight: 1, arbitrary: fc.constantFrom(...ENDINGS) },
  )
  const seen = new Set<string>()
  await fc.assert(
    fc.property(fc.array(event, { maxLength: 40, size: 'max' }), (events) => {
      let task = fresh
      for (const event of events) {
        const next = after(Object.freeze(task), event)
        holds(task, event, next)
        seen.add((task = next).state.is)
      }
    }),
    { seed: 11, numRuns: 600 },
  )
  expect(seen.size).toBe(8)
}

describe('whatever happens, in any order', () => {
  it('reaches no impossible state', () =>
    always((before, event, next) => {
      taskRowSchema.parse(next)
      if (isActive(next)) expect(next.attempt).toBeGreaterThan(0)
      if (liveRequestOf(next)) expect(next.state.is).toBe('working')
      if (next.state.is === 'landing') expect(next.notes).toEqual([])
      if (before.state.is === 'landed' && event.type !== 'undone')
        expect(next.state).toEqual(before.state)
    }))

  it('loses no work, no consent and no word of a person', () =>
    always((before, event, next) => {
      const { type } = event
      // What was undone is in the branch's history, and is not for the next attempt to build on.
      if (before.state.is === 'undone' && next.work === null) return
      if (before.work) expect(next.work).toEqual(before.work)
      expect(next.consents.slice(0, before.consents.length)).toEqual(before.consents)
      if (type === 'noteArrived')
        expect(next.notes).toEqual(before.notes.slice(Number(before.notes[0] === event.text)))
      else if (type !== 'notesHeard' && type !== 'handBack')
        expect(next.notes.slice(0, before.notes.length)).toEqual(before.notes)
      const untold = next.answers.map(({ words }) => words)
      for (const { words } of type === 'answerGiven' ? [] : before.answers)
        if (words) expect([...untold, ...next.notes]).toContain(words)
      if (isTakenOver(before) && type !== 'handBack') expect(isTakenOver(next)).toBe(true)
    }))

  it('has a way out of every wait, among the actions that it offers', () =>
    always((_before, _event, task) => {
      const { is } = task.state
      if (is === 'landed' || is === 'dropped') return expect(actionsOn(task, true)).toEqual([])
      const waits = holdOf(task) !== null || ['failed', 'skipped', 'undone'].includes(is)
      const way = actionsOn(task, true).find((type) => type === 'retry' || type === 'handBack')
      expect(way !== undefined).toBe(waits)
      const freed = way ? after(task, { type: way }) : task
      const onward = after(
        freed,
        { type: 'started' },
        { type: 'notesHeard' },
        { type: 'gateBegan' },
        { type: 'queuedToLand', at: 1 },
      )
      expect(onward.state.is).toBe('landing')
    }))

  it("gives every person's decision a line of history, or a reason", () =>
    always((before, event) => {
      if (!TASK_ACTIONS.includes(event.type)) return
      const result = step(before, event)
      expect('task' in result ? result.said : result.refused).toMatch(/\w/)
    }))
})

describe('the actions on a task', () => {
  const working = after(fresh, { type: 'started' }, saved)

  it('allow the command that its agent was refused and asks about', () => {
    expect(actionsOn(after(working, refused, held('question')), true)[0]).toBe('allow')
    expect(actionsOn(after(working, held('question')), true)).not.toContain('allow')
  })

  it('answer only the request that a person saw, and only once', () => {
    const asking = after(working, asks)
    expect(actionsOn(asking, true).slice(0, 2)).toEqual(['allow', 'deny'])
    expect(step(asking, { type: 'deny', requestId: 'earlier' })).toEqual({
      refused: 'That request is over. Its agent asks to run `make all`.',
    })
    expect(
      step(after(asking, { type: 'deny' }), {
        type: 'allow',
        commands: ['make'],
        requestId: 'request',
      }),
    ).toEqual({
      refused: 'Its agent is not asking for permission now.',
    })
  })

  it('keep an answer that comes as the call ends for the next call, and for no later turn', () => {
    const late = after(
      working,
      asks,
      { type: 'allow', commands: [], once: true },
      { type: 'callEnded' },
    )
    expect(late).toMatchObject({
      notes: ['You may now run `make all`.'],
      answers: [{ grant: 'once' }],
    })
    expect(after(late, { type: 'gateBegan' }).answers).toEqual([])
  })

  it('accept that a denied task needs no change', () => {
    const denied = after(working, refused, held('denied'))
    expect(actionsOn(denied, true)).toContain('accept')
    expect(after(denied, { type: 'accept' }).consents).toMatchObject([{ kind: 'empty' }])
  })

  it('never put an agent into a worktree that was taken over', () => {
    const yours = after(working, takeOver)
    expect(actionsOn(yours, true)).toEqual(['handBack', 'skip'])
    expect(actionsOn(after(yours, { type: 'skip' }), true)).toEqual(['handBack'])
  })

  it('do not retry a task that only waits for one that did not land', () => {
    expect(
      step({ ...fresh, blockedBy: { ...fresh.task, title: 'Task b' } }, { type: 'retry' }),
    ).toEqual({
      refused: 'It needs “Task b”, which did not land. Retry that task, and this one follows.',
    })
  })
})
