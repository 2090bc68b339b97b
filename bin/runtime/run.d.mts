export type Command = {
  file: string
  args: string[]
  env?: NodeJS.ProcessEnv
}
/** @typedef {{ file: string, args: string[], env?: NodeJS.ProcessEnv }} Command */
/**
 * Runs a command in the foreground, passing on the signals that this process gets.
 * @param {Command} command
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<number>} Its exit code; for a signal, 128 plus its number, as in a shell.
 */
export declare function run(
  { file, args, env }: Command,
  options?: import('node:child_process').SpawnOptions,
): Promise<number>
/** @param {string} name */
export declare function isOnPath(name: string): boolean
