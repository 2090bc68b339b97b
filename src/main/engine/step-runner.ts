export interface StepOptions<Value> {
  /** A result that this refuses is returned but not kept, so the step runs again next time. */
  record?: (value: Value) => boolean
}

export interface StepRunner {
  /** Runs `work` once in this visit to the node; after a wait or a crash its JSON result replays. */
  do<Value>(
    name: string,
    work: () => Value | Promise<Value>,
    options?: StepOptions<Value>,
  ): Promise<Value>
}

/** Runs every step and records none: for testing a node without an engine. */
export const directStepRunner: StepRunner = { do: async (_name, work) => work() }
