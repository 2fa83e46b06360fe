const SHOWN_LENGTH = 60

/** Why a file is refused, and where. */
export class FileFault extends Error {
  constructor(line: number, column: string | undefined, cause: string, value?: string) {
    const place = column ? `Line ${line}, column ${printable(column)}` : `Line ${line}`
    super(`${place}: ${value === undefined ? '' : `"${printable(value)}" `}${cause}. Nothing was imported.`)
  }
}

/** A fault of one cell, whose reader knows neither its line nor its column. */
export class BadCell extends Error {}

/** A file's text, short and unable to steer the terminal that shows it. */
export function printable(text: string): string {
  const shown = text.slice(0, SHOWN_LENGTH).replace(/\p{Cc}/gu, ' ')
  return text.length > SHOWN_LENGTH ? `${shown}…` : shown
}
