const REDRAW_MS = 100

/** Runs long work with a counter on standard error, when that is a terminal. */
export async function withProgress<Result>(
  activity: string,
  work: (report: (done: number, total?: number) => void) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process
  if (!stderr.isTTY) return work(() => {})
  const draw = (text: string): void => void stderr.write(`\r\x1b[K${text}`)
  let drawnAt = 0
  try {
    return await work((done, total) => {
      if (performance.now() - drawnAt < REDRAW_MS) return
      drawnAt = performance.now()
      draw(`${activity}: ${done.toLocaleString('en')}${total ? ` of ${total.toLocaleString('en')}` : ''}`)
    })
  } finally {
    draw('')
  }
}
