/** A whole environment for a child. It is always passed in, so that two sets of runs can differ. */
export type Environment = Readonly<Record<string, string | undefined>>

/** Windows ignores the case of names, and usually spells PATH as `Path`. */
const canonical = (name: string): string =>
  process.platform === 'win32' ? name.toUpperCase() : name

export function variable(env: Environment, name: string): string | undefined {
  // Listing `process.env` is slow, and git's every start looks up several names.
  if (process.platform !== 'win32') return env[name] || undefined
  return Object.entries(env).find(([key]) => canonical(key) === name)?.[1] || undefined
}

export function without(env: Environment, names: readonly string[]): Environment {
  return Object.fromEntries(Object.entries(env).filter(([key]) => !names.includes(canonical(key))))
}

export function homeOf(env: Environment): string | undefined {
  return variable(env, process.platform === 'win32' ? 'USERPROFILE' : 'HOME')
}
