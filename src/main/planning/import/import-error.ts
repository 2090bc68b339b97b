import { InputError } from '../../../shared/input-error.ts'

/** `unrecognised` is a file in no known format. The others are mended by an option of the import. */
export type ImportFault = 'unrecognised' | 'all-done' | 'unknown-tag' | 'untagged'

/** A refusal that the caller can offer a way out of. A broken file is a plain `InputError`. */
export class ImportError extends InputError {
  readonly fault: ImportFault

  constructor(fault: ImportFault, message: string) {
    super(message)
    this.fault = fault
  }
}
