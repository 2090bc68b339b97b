import { defineConfig } from '@playwright/test'

export default defineConfig({
  outputDir: 'test-results/playwright',
  reporter: [['list'], ['json', { outputFile: 'test-results/playwright.json' }]],
  forbidOnly: Boolean(process.env.CI),
  // Windows on one display take the keyboard focus from each other.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  projects: [
    { name: 'e2e', testDir: 'test/e2e', testMatch: '*.spec.ts' },
    { name: 'screenshots', testDir: 'test', testMatch: '*.screenshots.ts' },
    { name: 'install', testDir: 'test/install', testMatch: '*.spec.ts', timeout: 600_000 },
  ],
})
