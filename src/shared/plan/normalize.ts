import { normalizePath } from './paths.ts'
import type { Plan, PlanTask } from './schema.ts'

const prose = (text: string): string => text.replace(/\r\n?/g, '\n').trim()
const name = (text: string): string => text.normalize('NFC').replace(/\s+/g, ' ').trim()

const list = (items: readonly string[], clean: (item: string) => string): string[] => [
  ...new Set(items.filter((item) => item.trim() !== '').map(clean)),
]

export const normalizeTask = (task: PlanTask): PlanTask => ({
  id: name(task.id),
  title: name(task.title),
  description: prose(task.description),
  size: task.size,
  dependsOn: list(task.dependsOn, name),
  writes: list(task.writes, normalizePath),
  reads: list(task.reads, normalizePath),
  covers: list(task.covers, name),
  acceptance: list(task.acceptance, prose),
  agent: task.agent?.trim() || null,
})

/** Gives ids and paths one spelling and drops blanks and repeats. It repairs no error. */
export function normalizePlan(plan: Plan): Plan {
  return {
    title: name(plan.title),
    summary: prose(plan.summary),
    requirements: plan.requirements.map(({ id, text }) => ({ id: name(id), text: prose(text) })),
    questions: plan.questions.map(({ text, assumed, answered }) => ({
      text: prose(text),
      assumed: prose(assumed),
      ...(answered && { answered }),
    })),
    decisions: list(plan.decisions, prose),
    tasks: plan.tasks.map(normalizeTask),
  }
}
