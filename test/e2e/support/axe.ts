import { expect, type Page } from '@playwright/test'
import axe from 'axe-core'

/** Fails on any serious or critical violation in what the page shows now, in either theme. */
export async function expectAccessible(page: Page) {
  // Evaluated through the debugger, which the page's content security policy does not govern.
  if (!(await page.evaluate("'axe' in globalThis"))) await page.evaluate(axe.source)
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme })
    // A colour that is still in transition would be measured half-way.
    await page.evaluate(`Promise.allSettled(document.getAnimations()
      .filter((animation) => animation.effect.getComputedTiming().endTime !== Infinity)
      .map((animation) => animation.finished))`)
    // The themes differ only in colour.
    const runOnly = colorScheme === 'dark' ? ['color-contrast', 'link-in-text-block'] : undefined
    const options = JSON.stringify({ resultTypes: ['violations'], preload: false, runOnly })
    const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(${options})`)
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`),
      )
    expect(serious, `violations in the ${colorScheme} theme`).toEqual([])
  }
  await page.emulateMedia({ colorScheme: null })
}
