import * as runtime from '#runtime/console.mjs'
import { SetupError } from '#runtime/setup-error.mjs'
import { InputError } from '../../shared/input-error.ts'

export const hasDisplay: () => boolean = runtime.hasDisplay

/** Opens the console, or the demo in a window, and answers with its exit code once it has quit. */
export async function openConsole(options: { demo?: boolean } = {}): Promise<number> {
  try {
    return await runtime.openConsole(options)
  } catch (error) {
    throw error instanceof SetupError ? new InputError(error.message) : error
  }
}
