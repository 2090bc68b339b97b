import { registerCustomCSSVariableTheme } from '@pierre/diffs'
import { getOrCreateWorkerPoolSingleton } from '@pierre/diffs/worker'

export const THEME = 'downbeat'

// The colours are variables, set in diff.css, so a change of theme highlights nothing again.
registerCustomCSSVariableTheme(THEME, {})

/**
 * Lines are drawn plain at once and coloured when this worker answers. Its engine is the
 * JavaScript one, because the page's content security policy allows no WebAssembly.
 */
export const highlighter = getOrCreateWorkerPoolSingleton({
  poolOptions: {
    workerFactory: () =>
      new Worker(new URL('./highlight-worker.ts', import.meta.url), { type: 'module' }),
    poolSize: 1,
    totalASTLRUCacheSize: 40,
  },
  highlighterOptions: { theme: THEME, preferredHighlighter: 'shiki-js', lineDiffType: 'word-alt' },
})
