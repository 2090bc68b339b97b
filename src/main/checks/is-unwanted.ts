import type { Control } from '../process/control.ts'
import type { Store } from '../store/store.ts'

/** For a check that outlived a restart: nobody will ask about a task that has landed or ended meanwhile. */
export function isUnwanted(store: Store, tasks: string[], askers: Control[]): boolean {
  const isOver = (task: string): boolean =>
    !['working', 'landing'].includes(store.tasks.require(task).state.is)
  return tasks.some(isOver) || askers.some((asker) => asker.halted())
}
