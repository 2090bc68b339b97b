import type { Provider, Rule } from './scenario.ts'

interface Call {
  provider: Provider
  prompt: string
  readOnly: boolean
}

const headingOf = (prompt: string): string => prompt.trimStart().split(/\r?\n/, 1)[0] ?? ''

export function taskOf(prompt: string): string | null {
  return (
    /^# (?:Task|(?:Repair|Continue|Review) task) (.+?):(?: |$)/.exec(headingOf(prompt))?.[1] ?? null
  )
}

export function matches({ match = {} }: Rule, call: Call): boolean {
  return (
    (match.provider ?? call.provider) === call.provider &&
    (match.readOnly ?? call.readOnly) === call.readOnly &&
    headingOf(call.prompt).startsWith(match.heading ?? '') &&
    (match.task === undefined ||
      (isTask(match.task, taskOf(call.prompt)) &&
        (!call.readOnly || match.heading !== undefined))) &&
    (match.includes ?? []).every((text) => call.prompt.includes(text))
  )
}

function isTask(pattern: string, id: string | null): boolean {
  if (id === null) return false
  return pattern.endsWith('*') ? id.startsWith(pattern.slice(0, -1)) : id === pattern
}
