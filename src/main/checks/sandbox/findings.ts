import { code } from '../../../shared/markdown.ts'
import { describeOpenings, widen } from '../../../shared/sandbox.ts'
import type { PreflightFinding } from '../../../shared/views/repository.ts'
import { listInProse } from '../../../shared/wording.ts'
import type { CommandFailure, RunRow } from '../../store/rows/run.ts'

const UNCONFINED = 'set-up and checks run the code that agents write with no sandbox'

export const fallsBack = (reason: string): PreflightFinding => ({
  level: 'warning',
  text: `The level is edit, so ${UNCONFINED}. ${reason}`,
})

export const chosenUnconfined = (level: string): PreflightFinding => ({
  level: 'info',
  text: `The level is set to ${level}, so ${UNCONFINED}.`,
})

export function failsOnlyInside(failures: CommandFailure[]): PreflightFinding {
  const blocked = failures.flatMap((failure) => failure.blocked ?? [])
  const { write, hosts } = widen({ write: [], hosts: [] }, blocked)
  const setting = JSON.stringify({
    ...(write.length > 0 && { write }),
    ...(hosts.length > 0 && { hosts }),
  })
  const commands = listInProse(failures.map(({ command }) => code(command)))
  return fallsBack(
    blocked.length > 0
      ? `${commands} failed only inside it, which blocked ${describeOpenings(blocked)}. To allow that, add ${code(`"sandbox": ${setting}`)} to downbeat.json.`
      : `${commands} failed only inside it, where credentials, Unix sockets and this machine's services are out of reach. Have the command start the services that it needs, or name a missing folder or host under ${code('sandbox')} in downbeat.json.`,
  )
}

export function confinement({ needs, commands: { sandbox } }: RunRow): PreflightFinding {
  const hosts = [...new Set([...(needs?.hosts ?? []), ...sandbox.hosts])]
  const folders = ['their worktree', 'temporary folders', 'package caches', ...sandbox.write]
  return {
    level: 'ok',
    text: `Agents, set-up and checks run in the sandbox. They write only to ${listInProse(folders, Infinity)}, cannot read the usual credentials, and reach ${hosts.length > 0 ? `only ${listInProse(hosts, Infinity)}` : 'no host'}.`,
  }
}
