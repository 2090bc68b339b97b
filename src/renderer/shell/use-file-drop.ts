import { useEffect, useState } from 'react'
import { takeDroppedFile } from '../new-run/intake.ts'
import { showDialog } from '../state/store.ts'

/** A file dropped anywhere on the window goes into a new run. True while one hovers. */
export function useFileDrop(): boolean {
  const [hovering, setHovering] = useState(false)
  useEffect(() => {
    const listening = new AbortController()
    const { signal } = listening
    const over = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return
      event.preventDefault()
      setHovering(true)
    }
    const leave = (event: DragEvent): void => {
      if (!event.relatedTarget) setHovering(false)
    }
    const drop = (event: DragEvent): void => {
      const file = event.dataTransfer?.files[0]
      setHovering(false)
      if (!file) return
      event.preventDefault()
      showDialog('new-run')
      void takeDroppedFile(window.downbeat.pathOf(file))
    }
    window.addEventListener('dragover', over, { signal })
    window.addEventListener('dragleave', leave, { signal })
    window.addEventListener('drop', drop, { signal })
    return () => listening.abort()
  }, [])
  return hovering
}
