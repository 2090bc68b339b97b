import { readdirSync } from 'node:fs'
import { resolve } from 'node:path'
import tailwindcss from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

const preload = resolve('src/main/desktop/preload.ts')

// Every module is an entry, so a script that is only ever spawned needs no listing here.
const modules = readdirSync('src/main', { recursive: true, encoding: 'utf8' })
  .map((path) => resolve('src/main', path))
  .filter((path) => path.endsWith('.ts') && path !== preload)

export default defineConfig({
  main: {
    build: {
      target: 'node22',
      outDir: 'dist',
      emptyOutDir: false,
      // zod is the user's own copy, and #runtime/ (in bin/) is published as it is.
      externalizeDeps: { include: ['zod'] },
      rolldownOptions: {
        input: modules,
        external: [/^#runtime\//],
        preserveEntrySignatures: 'strict',
        output: { preserveModules: true, preserveModulesRoot: 'src', entryFileNames: '[name].js' },
      },
    },
  },
  preload: {
    build: {
      target: 'node22',
      outDir: 'dist/preload',
      // A sandboxed preload cannot be an ES module.
      rolldownOptions: { input: preload, output: { format: 'cjs', entryFileNames: 'preload.cjs' } },
    },
  },
  renderer: {
    plugins: [react(), tailwindcss()],
    worker: { format: 'es' },
    build: {
      target: 'chrome146',
      outDir: 'dist/renderer',
      minify: true,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 2000,
      rolldownOptions: {
        // A module of schemas is left out where only what it passes on from another is used.
        treeshake: { moduleSideEffects: (id) => !/[\\/]src[\\/]shared[\\/]/.test(id) },
      },
    },
  },
})
