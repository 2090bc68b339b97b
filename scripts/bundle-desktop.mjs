// Replaces the desktop app's entry with a bundle. Finding and linking some 500 modules one by one
// would slow every start. The library and the command line keep the single files.
import { posix } from 'node:path'
import { build, normalizePath } from 'vite'
import { root } from './lib/project.mjs'

const folder = posix.join(normalizePath(root), 'src/main/desktop')

/**
 * Modules find scripts and resources from their own place in dist/, so they are told that place.
 * @type {import('vite').Plugin}
 */
const keepPlaces = {
  name: 'keep-places',
  transform(code, id) {
    if (id.includes('/node_modules/')) return null
    const place = JSON.stringify(`/${posix.relative(folder, posix.dirname(id))}`)
    return code.replaceAll('import.meta.dirname', `(import.meta.dirname + ${place})`)
  },
}

await build({
  root,
  configFile: false,
  logLevel: 'warn',
  plugins: [keepPlaces],
  ssr: { noExternal: true, external: ['better-sqlite3', 'chrono-node', 'electron'] },
  build: {
    ssr: posix.join(folder, 'main.ts'),
    target: 'node22',
    outDir: 'dist/main/desktop',
    emptyOutDir: false,
    rolldownOptions: {
      // The library loads execa late. Here git needs it from the start.
      checks: { ineffectiveDynamicImport: false },
      external: [/^#runtime\//],
      output: { entryFileNames: 'main.js', chunkFileNames: '[name].bundle.js' },
    },
  },
})
