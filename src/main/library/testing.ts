export { makeFakeSpawn, type FakeCall, type FakeRun, type FakeSpawn } from '../agents/fake-spawn.ts'
export { directStepRunner } from '../engine/step-runner.ts'
