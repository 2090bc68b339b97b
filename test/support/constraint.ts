import { parseConstraint } from '../../src/shared/plan/constraints.ts'
import { KnownPaths } from '../../src/shared/plan/known-paths.ts'

/** A constraint as it is read in a repository that has these files. */
export const constraintAmong = (text: string, ...files: string[]) =>
  parseConstraint(text, new KnownPaths({ roots: [], files }))
