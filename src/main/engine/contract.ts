/*
 * The compile-time half of a node's contract. A builder method asks for `Node & Fits<…>`, which is
 * the node alone where it fits and otherwise a type whose name, printed by the compiler, says why.
 */

/** Nothing upstream provides `Key`. */
export interface ContractError<Key> {
  notProvidedUpstream: Key
}

/** `Key` is provided upstream, with another type. */
export interface ContractTypeError<Key> {
  providedWithAnotherType: Key
}

/** A check or a repair node provides `Key`; a gate must leave the context as it found it. */
export interface MustNotProvide<Key> {
  providedInsideAGate: Key
}

/** A node that can ask for repair belongs in `.gate()`. */
export interface RepairOutsideGate {
  asksForRepairOutsideAGate: true
}

// Both are read off with `keyof`, so that the compiler prints the keys and not an alias for them.
type Missing<Has, Requires> = keyof {
  [Key in Exclude<keyof Requires, keyof Has> as object extends Pick<Requires, Key> ? never : Key]: 0
}

type Mistyped<Has, Requires> = keyof {
  [Key in keyof Requires & keyof Has as [Has[Key]] extends [Requires[Key]] ? never : Key]: 0
}

export type Fits<Has, Requires> = [Missing<Has, Requires>] extends [never]
  ? [Mistyped<Has, Requires>] extends [never]
    ? unknown
    : ContractTypeError<Mistyped<Has, Requires>>
  : ContractError<Missing<Has, Requires>>

export type ProvidesNothing<Provides> = [keyof Provides] extends [never]
  ? unknown
  : MustNotProvide<keyof Provides>

export type NeverRepairs<Failure> = [Failure] extends [never] ? unknown : RepairOutsideGate

/** `Has` with `Provides` laid over it, flattened so that long pipelines stay cheap to check. */
export type With<Has, Provides> = {
  [Key in keyof (Omit<Has, keyof Provides> & Provides)]: (Omit<Has, keyof Provides> & Provides)[Key]
} & {}
