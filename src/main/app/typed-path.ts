import { homedir } from 'node:os'

/** A path from a form, where no shell has expanded `~` or removed the quotes of "Copy as path". */
export function typedPath(text: string): string {
  return text.replace(/^(["'])(.+)\1$/, '$2').replace(/^~(?=$|[/\\])/, () => homedir())
}
