import { readdirSync } from 'node:fs'
import { join, relative } from 'node:path'
import { execa } from 'execa'
import { projectRoot } from '../e2e/support/sandbox.ts'

const outsideEnv = Object.entries(process.env).filter(([name]) => !name.startsWith('ELECTRON_'))

/** Runs a program as the developer would: on their own Node, with their npm settings. */
export const developer = execa({
  // What `npm run` hands down would tie an install elsewhere to this checkout.
  env: Object.fromEntries(outsideEnv.filter(([name]) => !name.startsWith('npm_'))),
  extendEnv: false,
  stdin: 'ignore',
})

/** What a program needs to download something from this machine. */
export const networkEnv = Object.fromEntries(
  outsideEnv.filter(([name]) => /^(node_extra_ca_certs|(https?|no)_proxy)$/i.test(name)),
)

/** Packers drop some files without a word, such as a .gitignore inside the demo's repository. */
export function resourcesIn(root = projectRoot): string[] {
  return readdirSync(join(root, 'resources'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)))
    .sort()
}
