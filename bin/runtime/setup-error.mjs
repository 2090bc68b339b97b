/** Something is missing from the machine. The message says what to do, so no stack is shown. */
export class SetupError extends Error {}

/**
 * Runs a script's body and takes its result as the exit code.
 * @param {() => Promise<number | void>} body
 */
export async function exitWith(body) {
  try {
    process.exitCode = (await body()) ?? process.exitCode
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    console.error(error.message)
    process.exitCode = 1
  }
}
