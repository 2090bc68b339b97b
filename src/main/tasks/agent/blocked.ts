import { openingText } from '../../../shared/sandbox.ts'
import { toolOutputs } from '../../agents/transcript/transcript.ts'
import { noteBlocked } from '../../checks/sandbox/blocked.ts'
import { jobFolder } from '../../store/places.ts'
import type { Tools } from '../../store/tools.ts'
import type { AtWork } from '../../workspace/work.ts'

/** What the sandbox kept the agent's commands from in one turn, as denials that a person can allow. */
export async function blockedInTurn(
  tools: Tools<'store' | 'home' | 'env'>,
  { run, task }: AtWork,
  turnKey: string,
): Promise<string[]> {
  const outputs = async (): Promise<string> => {
    const calls = tools.store.calls.of(run.id).filter(({ turn }) => turn === turnKey)
    return (await Promise.all(calls.map((call) => toolOutputs(jobFolder(tools, call)))))
      .flat()
      .join('\n')
  }
  return (await noteBlocked(tools, task, outputs)).map(openingText)
}
