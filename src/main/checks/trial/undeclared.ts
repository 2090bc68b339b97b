import { pathMatcher } from '../../../shared/plan/paths.ts'
import type { Doubt } from '../../../shared/views/evidence.ts'
import type { JudgedEdit } from '../../project/judges/judges.ts'
import { onlyAddsTo } from '../../project/judges/test-files.ts'

const WHAT = {
  test: 'an existing test',
  helper: 'which existing tests use',
  config: 'which configures the checks',
  script: 'which a check runs',
  ci: 'which is part of CI',
}

/** Changes to what judges a task that its plan did not announce. */
export function undeclaredJudges(edits: JudgedEdit[], writes: readonly string[]): Doubt[] {
  const isDeclared = writes.length > 0 ? pathMatcher(writes) : (): boolean => false
  return edits.flatMap((edit) => {
    const { path, role, status, movedTo, before } = edit
    if (role === 'code' || isDeclared(path)) return []
    if (role === 'test' || role === 'helper') {
      if (status === 'added') return []
      // A task that declares nothing is still expected to add its cases where they belong.
      const now = edits.find((other) => other.path === movedTo && other.role === role) ?? edit
      if (writes.length === 0 && now.status !== 'deleted' && onlyAddsTo(before, now.after))
        return []
    }
    const verb = movedTo ? `moved to ${movedTo}` : status === 'modified' ? 'edited' : status
    const subject =
      edit.restored === null ? `${path}, ${WHAT[role]},` : `What ${path} says about the checks`
    const done = edit.restored === null ? verb : 'changed'
    return { path, text: `${subject} was ${done}, and the task did not declare it.` }
  })
}
