// One line that starts with a letter and holds no sign that Markdown reads. A full stop or a colon
// must end its word, or it could be part of an address that becomes a link.
const PLAIN = /^\p{L}(?:[\p{L}\p{N} ,;'"?!()’-]|[.:](?= |$))*$/u

/** Whether Markdown would make of this text one paragraph, exactly as it is written. */
export const isPlainSentence = (text: string): boolean =>
  PLAIN.test(text) && !text.endsWith(' ') && !/www\./i.test(text)
