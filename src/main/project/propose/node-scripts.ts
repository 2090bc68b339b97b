type Scripts = Record<string, string>

const ONE_SCRIPT = /^(?:(?:npm|pnpm|yarn|bun) run(?:-script)?|pnpm|yarn|node --run) (\S+)$/
const SEVERAL_SCRIPTS = /^(?:npm-run-all|run-s|run-p) (.+)$/

/** The commands that must all pass for a script to pass. Past `;`, `||` or a pipe, a failure is lost. */
const stepsOf = (script = ''): string[] =>
  /[;|]/.test(script) ? [] : script.split('&&').map((step) => step.trim().replace(/\s+/g, ' '))

/** Whether `outer` fails whenever `inner` would. With `hooks`, `preNAME` and `postNAME` run too. */
export function runsScript(
  scripts: Scripts,
  outer: string,
  inner: string,
  hooks: boolean,
): boolean {
  const names = new Set([outer])
  const steps = new Set<string>()
  // The set grows as it is walked, to take in the scripts that those scripts run.
  for (const name of names) {
    const parts = hooks ? [`pre${name}`, name, `post${name}`] : [name]
    for (const part of parts.filter((one) => Object.hasOwn(scripts, one))) {
      for (const step of stepsOf(scripts[part])) {
        // Whatever follows is about another package.
        if (step.startsWith('cd ')) break
        steps.add(step)
        const call = step.replace(/ (-s|--silent)(?= |$)/, '')
        const called = (ONE_SCRIPT.exec(call) ?? SEVERAL_SCRIPTS.exec(call))?.[1]
        for (const next of called?.split(' ') ?? []) names.add(next)
      }
    }
  }
  const own = stepsOf(scripts[inner])
  return names.has(inner) || (own.length > 0 && own.every((step) => steps.has(step)))
}
