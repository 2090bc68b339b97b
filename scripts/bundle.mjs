// Replaces the entry of each program in dist/ with a bundle. Finding and linking modules one by one,
// some 500 for the app, would slow every start. The library keeps the single files.
import { posix } from 'node:path'
import { build, normalizePath } from 'vite'
import { root } from './lib/project.mjs'

const PROGRAMS = [
  'src/main/desktop/main.ts',
  'src/main/cli/main.ts',
  'src/main/process/keeper.ts',
  'src/main/agents/claude/hook.ts',
  'src/main/scripted/claude.ts',
  'src/main/scripted/codex.ts',
]

/**
 * Modules find scripts and resources from their own place in dist/, so they are told that place.
 * @param {string} folder
 * @returns {import('vite').Plugin}
 */
const keepPlaces = (folder) => ({
  name: 'keep-places',
  transform(code, id) {
    if (id.includes('/node_modules/')) return null
    const place = JSON.stringify(`/${posix.relative(folder, posix.dirname(id))}`)
    return code.replaceAll('import.meta.dirname', `(import.meta.dirname + ${place})`)
  },
})

for (const path of PROGRAMS) {
  const entry = posix.join(normalizePath(root), path)
  await build({
    root,
    configFile: false,
    logLevel: 'warn',
    plugins: [keepPlaces(posix.dirname(entry))],
    ssr: { noExternal: true, external: ['better-sqlite3', 'chrono-node', 'electron'] },
    build: {
      ssr: entry,
      target: 'node22',
      outDir: posix.dirname(path).replace('src', 'dist'),
      emptyOutDir: false,
      rolldownOptions: {
        external: [/^#runtime\//],
        output: { entryFileNames: '[name].js', chunkFileNames: '[name].bundle.js' },
      },
    },
  })
}
