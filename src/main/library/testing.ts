export { makeFakeSpawn, type FakeCall, type FakeRun, type FakeSpawn } from './helpers/fake-spawn.ts'
export { directStepRunner } from '../engine/step-runner.ts'
