import { createConductorGraph } from 'downbeat-console/conductor'

interface Plan {
  waves: string[][]
}

const graph = createConductorGraph<Plan>({
  ports: {
    // These two would ask a model.
    generatePlan: ({ specContent }) => ({
      plan: { waves: specContent.split(', ').map((task) => [task]) },
    }),
    refinePlan: ({ plan }) => ({
      plan: { waves: [plan.waves.slice(0, 1).flat(), plan.waves.slice(1).flat()] },
    }),
    scorePlan: ({ waves }) => ({
      parallelizationScore:
        (100 * Math.max(...waves.map((wave) => wave.length))) / waves.flat().length,
    }),
    persistPlan: (plan, { key }) => ({ wavePlanId: key, waveCount: plan.waves.length }),
    dispatchWave: (_wavePlanId, waveIndex) => console.log(`Dispatching wave ${waveIndex}`),
  },
})

const { run, review } = await graph.invoke({
  itemId: 'item-1',
  itemTitle: 'Add batch operations',
  repo: 'widget',
  specContent: 'types, route, client, docs',
})
console.log(`Version ${review?.version} scores ${review?.score.parallelizationScore}`)

// With no waitForWave port the run waits after each dispatch, and holds nothing while it does.
let snapshot = await graph.resume(run.id, { action: 'approve' })
while (snapshot.wave) snapshot = await graph.resume(run.id, { ...snapshot.wave, state: 'complete' })
console.log(`Ended: ${snapshot.state.ending}`)
