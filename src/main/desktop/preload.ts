import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { Bridge, ConsoleEvent } from '../../shared/contract.ts'
import { channels } from './channels.ts'

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(channels.call, name, input),
  subscribe(listener) {
    // The first argument would hand the page all of ipcRenderer.
    const forward = (_: unknown, event: ConsoleEvent): void => listener(event)
    ipcRenderer.on(channels.event, forward)
    return () => void ipcRenderer.off(channels.event, forward)
  },
  // The contract cannot name the DOM's File, since the main process compiles it too.
  pathOf: (file) => webUtils.getPathForFile(file as File),
  platform: process.platform,
}

contextBridge.exposeInMainWorld('downbeat', bridge)
