/** Something is missing from the machine. The message says what to do, so no stack is shown. */
export declare class SetupError extends Error {}
/**
 * Runs a script's body and takes its result as the exit code.
 * @param {() => Promise<number | void>} body
 */
export declare function exitWith(body: () => Promise<number | void>): Promise<void>
