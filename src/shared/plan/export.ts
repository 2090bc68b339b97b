import { buildGraph, type TaskNode } from './graph.ts'
import type { Plan } from './schema.ts'

export const planToJson = (plan: Plan): string => `${JSON.stringify(plan, null, 2)}\n`

const bullets = (items: readonly string[]): string =>
  items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n')

const code = (items: readonly string[]): string => items.map((item) => `\`${item}\``).join(', ')

const section = (heading: string, items: readonly string[]): string[] =>
  items.length > 0 ? [heading, bullets(items)] : []

function taskBlocks({ task, dependencies }: TaskNode): string[] {
  const facts = Object.entries({
    Id: code([task.id]),
    Size: task.size,
    Agent: task.agent,
    'Waits for': code(dependencies.map(({ id }) => id)),
    Writes: code(task.writes),
    Reads: code(task.reads),
    Covers: task.covers.join(', '),
  })
  return [
    `### ${task.title}`,
    bullets(facts.filter(([, value]) => value).map(([label, value]) => `${label}: ${value}`)),
    task.description,
    ...section('Acceptance:', task.acceptance),
  ]
}

/** For people to read, as in a pull request. JSON is the form that can be brought back. */
export function planToMarkdown(plan: Plan): string {
  const waves = Map.groupBy(
    [...buildGraph(plan).nodes.values()].sort((a, b) => a.wave - b.wave),
    ({ wave }) => wave,
  )
  const blocks = [
    `# ${plan.title || 'Plan'}`,
    plan.summary,
    ...section(
      '## Questions',
      plan.questions.map(
        ({ text, assumed, answered }) => `${text} ${answered ? 'Answered' : 'Assumed'}: ${assumed}`,
      ),
    ),
    ...section(
      '## Requirements',
      plan.requirements.map(({ id, text }) => `**${id}** ${text}`),
    ),
    ...section('## Decisions', plan.decisions),
    ...[...waves].flatMap(([wave, nodes]) => [`## Wave ${wave + 1}`, ...nodes.flatMap(taskBlocks)]),
  ]
  return `${blocks.filter((block) => block !== '').join('\n\n')}\n`
}
