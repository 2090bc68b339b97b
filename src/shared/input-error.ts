/** A fault in what a person supplied. Its message is shown as it is, and the command line exits 2. */
export class InputError extends Error {
  override name = 'InputError'
}
