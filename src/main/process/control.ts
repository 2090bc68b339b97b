/** How a piece of work is told to leave off. */
export interface Control {
  /** The app is closing: let go of the process and leave it running. */
  signal: AbortSignal
  /** A person has paused, stopped or cancelled: end the process. */
  halted: () => boolean
}
