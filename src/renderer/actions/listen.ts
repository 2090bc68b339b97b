import { matchKeybindingPress, parseKeybinding } from 'tinykeys'
import { ACTION_IDS, ACTIONS, isActionId } from '../../shared/actions.ts'
import { toast } from '../state/toasts.ts'
import { runAction } from './use-action.ts'

const bindings = ACTION_IDS.flatMap((id) => {
  // On some layouts the digits need Shift, so they are matched by position too.
  const keys = ACTIONS[id].shortcut?.replace('CmdOrCtrl', '$mod').replace(/\d$/, '($&|Digit$&)')
  return keys ? parseKeybinding(keys).map((press) => ({ id, press })) : []
})

/** Nothing behind a dialog may be approved or changed by a stray key. */
function dialogIsOpen(): boolean {
  return document.querySelector('[role=dialog], [role=alertdialog]') !== null
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing) return
  const matches = bindings.filter(({ press }) => matchKeybindingPress(event, press))
  const typing = event.composedPath().some(isField)
  const ids = matches.map(({ id }) => id).filter((id) => !(typing && ACTIONS[id].yieldsToFields))
  // The native menu would act on keys that were left to a field.
  if (ids.length === 0 && !matches.some(({ id }) => ACTIONS[id].menu)) return
  // The native menu only gets keys that the page left alone, so this makes a shortcut fire once.
  event.preventDefault()
  if (!event.repeat && !dialogIsOpen()) ids.some(runAction)
}

function isField(target: EventTarget): boolean {
  return (
    target instanceof HTMLElement && target.matches('input:not([type=checkbox]), textarea, select')
  )
}

function onMenuItem(id: string): void {
  if (!isActionId(id)) return
  if (dialogIsOpen()) toast('Close the dialog first.')
  else if (!runAction(id)) toast(`“${ACTIONS[id].label}” does not apply here.`)
}

/** Connects the shortcuts and the native menu to whatever offers their actions, once it is `shown`. */
export function listenForActions(shown: Promise<void>): void {
  window.addEventListener('keydown', onKeyDown)
  window.downbeat.subscribe((event) => {
    // A menu item may be what opened this window.
    if (event.type === 'action') void shown.then(() => onMenuItem(event.id))
  })
}
