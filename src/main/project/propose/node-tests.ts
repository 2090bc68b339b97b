import type { PackageJson } from '../package-json.ts'

// A threshold for coverage would fail any run of a few files.
const RUNNERS = {
  vitest: '--run --coverage.enabled=false',
  jest: '--coverage=false --runTestsByPath',
}
const variables = /^(cross-env\s+)?(\w+=("[^"]*"|'[^']*'|\S*)\s+)*/
const loaders =
  /(?<=\s)((--import|--require|-r|--(experimental-)?loader|--conditions|--env-file[\w-]*)[= ]\S+|--experimental-(?!test-coverage)[\w-]+)/g

/** How to run single files with the runner behind the test script. `exec` starts an installed program. */
export function proposeTestCommand(manifest: PackageJson, exec: string): string | undefined {
  const { scripts, dependencies, devDependencies } = manifest
  const installed = Object.keys({ ...dependencies, ...devDependencies })
  const steps = new Set(['run test'])
  // The set grows as it is walked, to take in the scripts that those scripts run.
  for (const step of steps) {
    const name = /\b(?:run|yarn|pnpm) (\S+)/.exec(step)?.[1] ?? ''
    const script = Object.hasOwn(scripts, name) ? (scripts[name] ?? '') : ''
    for (const next of script.split(/&&|;/)) steps.add(next.trim())
  }
  return [...steps, ...installed.filter((name) => Object.hasOwn(RUNNERS, name))]
    .map((step) => forFiles(step, exec))
    .find((command) => command !== undefined)
}

function forFiles(step: string, exec: string): string | undefined {
  const env = variables.exec(step)?.[0] ?? ''
  const call = step.slice(env.length)
  const line = (isInstalled: boolean, ...words: string[]): string => {
    const command = [...words.filter(Boolean), '{files}'].join(' ')
    if (env.startsWith('cross-env')) return `${exec} ${env}${command}`
    return isInstalled ? `${env}${exec} ${command}` : env + command
  }
  const config = /(?<=\s)(--config|-c)[= ]\S+/.exec(call)?.[0] ?? ''
  for (const [runner, options] of Object.entries(RUNNERS)) {
    if (new RegExp(`^(npx )?${runner}(\\s|$)`).test(call))
      return line(true, runner, config, options)
  }
  const jestByPath = /^node .*node_modules\/\S*jest\S*/.exec(call)?.[0]
  if (jestByPath) return line(false, jestByPath, config, RUNNERS.jest)
  const program = /\b(node|tsx)\s(?:.*\s)?--test(\s|$)/.exec(call)?.[1]
  return program && line(program === 'tsx', program, ...(call.match(loaders) ?? []), '--test')
}
