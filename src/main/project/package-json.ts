import { z } from 'zod'

const names = z.record(z.string(), z.string()).catch({})

const packageSchema = z.looseObject({
  scripts: names,
  dependencies: names,
  devDependencies: names,
  packageManager: z.string().catch(''),
})
export type PackageJson = z.infer<typeof packageSchema>

/** A broken manifest reads as an empty one; the package manager explains it better. */
export function parsePackageJson(text = ''): PackageJson {
  try {
    return packageSchema.parse(JSON.parse(text.trim()))
  } catch {
    return packageSchema.parse({})
  }
}
