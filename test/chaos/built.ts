import { symlinkSync } from 'node:fs'
import { join, posix } from 'node:path'
import { build, normalizePath } from 'vite'
import { temporaryFolder, writeFiles } from '../support/repository.ts'

const root = normalizePath(join(import.meta.dirname, '../..'))

/** The host and the app as one script, since each kill costs a start. Other programs come from dist/. */
export async function bundleHost(): Promise<string> {
  const outDir = temporaryFolder()
  writeFiles(outDir, { 'package.json': '{ "type": "module" }' })
  symlinkSync(join(root, 'node_modules'), join(outDir, 'node_modules'))
  const placeInDist = (code: string, id: string) => {
    const place = posix.dirname(id).replace(`${root}/src`, `${root}/dist`)
    return code.replaceAll('import.meta.dirname', JSON.stringify(place))
  }
  await build({
    root,
    configFile: false,
    logLevel: 'error',
    plugins: [{ name: 'place-in-dist', transform: placeInDist }],
    ssr: { noExternal: true, external: ['better-sqlite3', 'chrono-node'] },
    build: { ssr: join(import.meta.dirname, 'host.ts'), outDir, emptyOutDir: false },
  })
  return join(outDir, 'host.js')
}
