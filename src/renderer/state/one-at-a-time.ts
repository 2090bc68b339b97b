/** However often it is asked while `job` works, `job` runs once more afterwards and never twice at once. */
export function oneAtATime(job: () => Promise<void>): () => void {
  let working = false
  let again = false
  const ask = (): void => {
    again = working
    if (working) return
    working = true
    void job().finally(() => {
      working = false
      if (again) ask()
    })
  }
  return ask
}
