import { writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { app as electron, clipboard, dialog, shell, type OpenDialogOptions } from 'electron'
import { InputError } from '../../shared/input-error.ts'
import type { App } from '../app/app.ts'
import type { Environment } from '../process/environment.ts'
import type { DesktopHandlers } from './answer-call.ts'
import type { ConsoleWindow } from './console-window.ts'
import { openInEditor } from './open-in-editor.ts'

const ALL_FILES = { name: 'All files', extensions: ['*'] }
const FILE_DIALOGS = {
  spec: {
    title: 'Choose a spec',
    filters: [{ name: 'Markdown and text', extensions: ['md', 'markdown', 'txt'] }, ALL_FILES],
  },
  plan: {
    title: 'Choose a plan',
    filters: [{ name: 'Plans and task lists', extensions: ['json', 'jsonl', 'md'] }, ALL_FILES],
  },
}

interface Surroundings {
  app: App
  window: ConsoleWindow
  env: Promise<Environment>
  openDemo: () => Promise<void>
}

/** The page never names a path to write or a program to start: a dialog or a setting does. */
export function desktopHandlers({ app, window, env, openDemo }: Surroundings): DesktopHandlers {
  async function choose(options: OpenDialogOptions): Promise<string | null> {
    const { canceled, filePaths } = await dialog.showOpenDialog(window.show(), options)
    return canceled ? null : (filePaths[0] ?? null)
  }

  async function open(path: string): Promise<void> {
    const { settings } = await app.call('overview', {})
    await openInEditor(path, settings.editor.trim(), await env)
  }

  return {
    'desktop.chooseFolder': () =>
      choose({ title: 'Choose a repository', properties: ['openDirectory'] }),

    'desktop.chooseFile': ({ kind }) => choose({ ...FILE_DIALOGS[kind], properties: ['openFile'] }),

    async 'desktop.saveFile'({ name, content }) {
      const { canceled, filePath } = await dialog.showSaveDialog(window.show(), {
        defaultPath: join(electron.getPath('home'), basename(name)),
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      })
      if (canceled) return null
      await writeFile(filePath, content).catch((error: Error) => {
        throw new InputError(`The file was not saved (${error.message}). Choose another place.`)
      })
      return filePath
    },

    async 'desktop.openWorktree'(task) {
      const { worktree } = await app.call('task.get', task)
      if (!worktree) {
        throw new InputError('This task has no worktree: it has not started, or it has landed.')
      }
      await open(worktree)
    },

    'desktop.openLog': async (call) => open(await app.call('call.log', call)),

    'desktop.openLink': ({ url }) => shell.openExternal(new URL(url).href),
    'desktop.copy': ({ text }) => clipboard.writeText(text),
    'desktop.openDemo': openDemo,
  }
}
