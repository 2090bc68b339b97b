import type { ChildProcess } from 'node:child_process'
import { Socket } from 'node:net'

/** Whether this process waits for the child before it exits. */
export function keepsUsAlive(child: ChildProcess, does: boolean): void {
  const pipes = child.stdio.filter((pipe) => pipe instanceof Socket)
  for (const handle of [child, ...pipes]) handle[does ? 'ref' : 'unref']()
}
