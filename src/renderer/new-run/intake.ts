import type { Reply } from '../../shared/contract.ts'
import { command } from '../state/use-command.ts'
import { replaceSpec } from './earlier-texts.ts'
import { changeForm, formIsLoaded } from './form.ts'

/** Puts a spec that was read into the form, and keeps what was typed there. */
export function takeSpec(reply: Reply<string>): void {
  if (!reply.ok) return
  changeForm((form) => replaceSpec(form, reply.value))
}

/** JSON, JSON Lines and a `tasks.md` are plans. Any other file is a spec. */
export async function takeDroppedFile(path: string): Promise<void> {
  await formIsLoaded()
  if (/(\.jsonl?|[\\/]tasks\.md)$/i.test(path)) changeForm({ source: 'brought', planPath: path })
  else takeSpec(await command('spec.fromFile', { path }))
}

/** The chosen path, or null if the dialog was cancelled. */
export async function chooseFile(kind: 'spec' | 'plan'): Promise<string | null> {
  const reply = await command('desktop.chooseFile', { kind })
  return reply.ok ? reply.value : null
}
