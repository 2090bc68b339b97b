import { posix } from 'node:path'
import { z } from 'zod'
import { parsePackageJson } from '../package-json.ts'
import type { Project } from './project.ts'

import picomatch from 'picomatch'

export const WORKSPACE_FILE = 'pnpm-workspace.yaml'

const globsSchema = z
  .union([
    z.array(z.string()),
    z.object({ packages: z.array(z.string()) }).transform(({ packages }) => packages),
  ])
  .catch([])

/** The manifests of a workspace's packages. `text` need only know the files at the root. */
export function memberManifests({ paths, text }: Project): string[] {
  const listed = /^packages:(.*(?:\r?\n(?![a-z]).*)*)/m.exec(text(WORKSPACE_FILE))?.[1] ?? ''
  const globs = [
    ...globsSchema.parse(parsePackageJson(text('package.json')).workspaces),
    ...(listed
      .replace(/#.*/g, '')
      .replace(/^\s*-\s/gm, '')
      .match(/[^\s'",[\]]+/g) ?? []),
  ]
  const folderOf = (glob: string): string => glob.replace(/^!?(\.\/)?|\/$/g, '')
  const { taken = [], left = [] } = Object.groupBy(globs, (glob) =>
    glob.startsWith('!') ? 'left' : 'taken',
  )
  if (taken.length === 0) return []
  const isMember = picomatch(
    taken.map((glob) => `${folderOf(glob)}/package.json`),
    { ignore: left.map((glob) => `${folderOf(glob)}/package.json`) },
  )
  return [...paths].filter((path) => path !== 'package.json' && isMember(path))
}

/** Commands that run a script in every package that has a usable one. */
export function acrossWorkspace(
  project: Project,
  manager: string,
  script: string,
  isUsable: (text: string | undefined) => boolean,
): string[] {
  const members = memberManifests(project)
    .map((path) => ({ folder: posix.dirname(path), ...parsePackageJson(project.text(path)) }))
    .filter(({ scripts }) => script in scripts)
  const usable = members.filter(({ scripts }) => isUsable(scripts[script]))
  const atOnce: Record<string, string> = {
    npm: `npm run ${script} --workspaces --if-present`,
    pnpm: `pnpm --recursive run ${script}`,
  }
  const command = atOnce[manager]
  if (command && usable.length > 0 && usable.length === members.length) return [command]
  // Yarn has no way to pass over a package that all its versions share.
  const flag = { npm: '--prefix', pnpm: '--dir' }[manager] ?? '--cwd'
  // A folder's name is put in a shell command, so one that would need quoting is left for a person.
  return usable
    .filter(({ folder }) => /^[\p{L}\p{N}_@./][\p{L}\p{N}_@./-]*$/u.test(folder))
    .map(({ folder }) =>
      manager === 'bun'
        ? `bun run ${flag} ${folder} ${script}`
        : `${manager} ${flag} ${folder} run ${script}`,
    )
}
