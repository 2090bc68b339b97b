import { defineNode, type Node } from '../../engine/node.ts'
import { type NodeOutcome, ok, repair, wait } from '../../engine/outcome.ts'
import type { TaskFailure } from '../../store/rows/task-state.ts'
import type { Tools } from '../../store/tools.ts'
import { workingTree } from '../../workspace/working-tree.ts'
import { hasLanded, isHandedBack } from '../state.ts'
import { type Traits, withTraits } from '../traits.ts'
import { mustWaitForPerson, requiresRow, type TaskVisit, visitTask } from '../visit.ts'

/** `key` is the same after a wait or a crash, and another once the gate has started over. */
export type GateVisit = TaskVisit & { key: string }

export type GateOutcome = NodeOutcome<object, TaskFailure>
export type GateCheck = Node<{ row: string }, object, TaskFailure>

interface GateStep extends Partial<Traits> {
  name: string
  passed: string
  /** It saves the worktree itself, so an edit by hand need not send the gate back to its start. */
  takesSnapshot?: boolean
}

/** A check that first yields to whatever a person has said or done since the gate began. */
export function gateCheck(
  tools: Tools<'store' | 'home'>,
  { name, takesSnapshot = false, ...traits }: GateStep,
  check: (visit: GateVisit) => Promise<GateOutcome>,
): GateCheck {
  const attention = (summary: string): GateOutcome =>
    repair({ kind: 'attention', summary }, { free: true })
  return withTraits(
    { holdsSlot: false, shown: () => ({}), ...traits },
    defineNode({
      name,
      requires: requiresRow,
      async run({ row }, { signal, waited, key }): Promise<GateOutcome> {
        // What has landed is past anyone's reach, and has given up its worktree.
        if (hasLanded(tools.store.tasks.require(row))) return ok()
        const visit = visitTask(tools, row, signal)
        const { run, task } = visit
        if (mustWaitForPerson(run, task)) return wait('person')
        if (task.notes.length > 0) return attention('The conductor sent a note.')
        const wasEdited = async (): Promise<boolean> =>
          waited?.name === 'person' && (await workingTree(visit)) !== task.work?.tree
        if (!takesSnapshot && (isHandedBack(task) || (await wasEdited()))) {
          return attention('The worktree was changed by hand.')
        }
        const hasNotes = (): boolean => tools.store.tasks.require(row).notes.length > 0
        if (traits.isOff?.(run.settings)) return ok()
        return check({ ...visit, key, halted: () => visit.halted() || hasNotes() })
      },
    }),
  )
}
