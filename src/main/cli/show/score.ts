import { buildGraph } from '../../../shared/plan/graph.ts'
import type { Plan } from '../../../shared/plan/schema.ts'
import type { Score } from '../../../shared/plan/score.ts'
import { count, listInProse } from '../../../shared/wording.ts'
import { paragraph, section, styled, table, type Line } from './text.ts'

/** The tasks by waves, with what each waits for and writes. */
export function showWaves(plan: Plan, score: Score): Line[] {
  const nodes = [...buildGraph(plan).nodes.values()]
  const critical = new Set(score.criticalPath)
  const rows = table(
    nodes.map(({ id, task }) => [
      styled('cyan', `${critical.has(id) ? '*' : ' '} ${id}`),
      task.size,
      task.title,
    ]),
    '  ',
  )
  const tasks = nodes.map(({ task, dependencies, wave }, index) => {
    const facts = [
      dependencies.length > 0 && `after ${listInProse(dependencies.map(({ id }) => id))}`,
      task.writes.length > 0 && `writes ${listInProse(task.writes)}`,
      task.agent !== null && `by ${task.agent}`,
    ].filter((fact) => fact !== false)
    const detail = paragraph(facts.join('; '), '      ').map((line) => [styled('dim', line)])
    return { wave, lines: [rows[index] ?? '', ...detail] }
  })
  const byWave = Map.groupBy(tasks, ({ wave }) => wave)
  return [
    ...score.waves.flatMap((_, wave) =>
      section(
        `Wave ${wave + 1}`,
        (byWave.get(wave) ?? []).flatMap(({ lines }) => lines),
      ),
    ),
    '',
    [styled('dim', '  * is on the critical path')],
  ]
}

export function showScore({ parallelizationScore, agents, work, time, findings }: Score): Line[] {
  return section(`Parallelism: ${parallelizationScore} of 100 with ${count(agents, 'agent')}`, [
    ...paragraph(
      `${count(work, 'unit')} of work, done in the time of ${time}. The score says nothing of quality.`,
      '  ',
    ),
    ...findings.flatMap(({ points, message }) =>
      paragraph(message, `${points > 0 ? `-${points}` : ''}  `.padStart(8)),
    ),
  ])
}
