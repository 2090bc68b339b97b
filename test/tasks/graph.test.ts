import { expect, it } from 'vitest'
import { graphOf } from '../../src/main/tasks/graph.ts'
import { freshTask } from '../../src/main/tasks/rows.ts'
import { planSchema } from '../../src/shared/plan/schema.ts'

const row = (number: number, id: string, waitsFor: string[] = []) =>
  freshTask('run', number, {
    task: planSchema.shape.tasks.element.parse({ id, title: id }),
    origin: { kind: 'plan' },
    wave: 0,
    waitsFor,
  })

it('builds the graph anew when a task changes, though the count and the last task do not', () => {
  const last = row(3, 'c')
  const before = [row(1, 'a'), row(2, 'b'), last]
  expect(graphOf([...before])).toBe(graphOf(before))
  expect(graphOf([row(1, 'a'), row(2, 'b', ['a']), last]).nodes.get('b')?.wave).toBe(1)
})
