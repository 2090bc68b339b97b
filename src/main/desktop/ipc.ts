import { ipcMain, type IpcMainInvokeEvent } from 'electron'
import type { Reply } from '../../shared/contract.ts'
import { channels } from './channels.ts'
import { isConsoleUrl } from './console-page.ts'

export type Answer = (
  sender: IpcMainInvokeEvent['sender'],
  name: unknown,
  input: unknown,
) => Promise<Reply<unknown>>

/** Listens at once, so that a page that is quicker than the backend waits for its answer. */
export function listenForCalls(answer: Answer): void {
  ipcMain.handle(channels.call, ({ sender, senderFrame }, name: unknown, input: unknown) => {
    const isConsole = senderFrame === sender.mainFrame && isConsoleUrl(senderFrame.url)
    return isConsole ? answer(sender, name, input) : NOT_THE_CONSOLE
  })
}

export const NOT_THE_CONSOLE: Reply<never> = {
  ok: false,
  message: "Only Downbeat's own window may make calls.",
}
