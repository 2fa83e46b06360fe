import { pipeline, type Readable } from 'node:stream'
import { finished } from 'node:stream/promises'
import { parse, type CsvError, type Options } from 'csv-parse'
import { parse as parseText } from 'csv-parse/sync'
import { DecodeStream } from 'encoding-sniffer'
import { Columns } from './columns.ts'
import { FileFault } from './file-fault.ts'

const SEPARATORS = [',', ';', '\t', '|']
const HEADER_WITHIN_LINES = 50
const HEADER_WITHIN_CHARACTERS = 65_536
const MAX_ROW_BYTES = 1_048_576
const BATCH_ROWS = 1_000
const LINE_BREAK = /\r\n|\n|\r/g

const dialect: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  trim: true,
  max_record_size: MAX_ROW_BYTES,
}

const syntaxFaults: Partial<Record<CsvError['code'], string>> = {
  CSV_QUOTE_NOT_CLOSED: 'a quote opens and is never closed',
  CSV_MAX_RECORD_SIZE: 'the row is longer than 1 MB, or a quote in it is never closed',
}

export interface FileRecord {
  line: number
  texts: string[]
}

interface Header {
  columns: Columns
  delimiter: string
  /** The line and the place in the text at which the header starts. */
  line: number
  offset: number
}

/** Finds the header of a CSV file, and streams the rows below it that are not empty. */
export async function readTable(
  bytes: Readable,
  encoding: string,
): Promise<{ columns: Columns; batches: AsyncIterable<FileRecord[]> }> {
  const decoder = new DecodeStream({ transportLayerEncodingLabel: encoding })
  // An error destroys the last stream of a pipeline, and so reaches whoever reads that.
  const chunks: AsyncIterableIterator<string> = pipeline(bytes, decoder, () => {})[Symbol.asyncIterator]()
  let head = ''
  for (let next; head.length < HEADER_WITHIN_CHARACTERS && !(next = await chunks.next()).done;)
    head += next.value
  const header = findHeader(head)

  async function* text(): AsyncIterable<string> {
    yield head.slice(header.offset)
    yield* chunks
  }
  return { columns: header.columns, batches: readRecords(text(), header) }
}

function findHeader(head: string): Header {
  let best: Header | undefined
  let offset = 0
  for (const [index, text] of head.split(/(?<=\n|\r(?!\n))/, HEADER_WITHIN_LINES).entries()) {
    for (const delimiter of SEPARATORS) {
      const [headings = []] = parseText(text, { ...dialect, delimiter, skip_records_with_error: true })
      const columns = new Columns(headings)
      if (columns.likeness > (best?.columns.likeness ?? 0))
        best = { columns, delimiter, line: index + 1, offset }
    }
    // A lone known word may be a title above the header. After two, the rest is data.
    if (best && best.columns.likeness > 1) break
    offset += text.length
  }
  if (best) return best
  if (!head.trim()) throw new Error('The file is empty.')
  if (head.includes('\0'))
    throw new Error('The file is not text. Save it as CSV in UTF-8, or name its --encoding.')
  throw new Error(
    `None of the first ${HEADER_WITHIN_LINES} lines is a header with a column sku, name, title or isbn.`,
  )
}

async function* readRecords(text: AsyncIterable<string>, header: Header): AsyncIterable<FileRecord[]> {
  const { headings } = header.columns
  const batch: FileRecord[] = []
  let [line, batchLength] = [header.line, 0]
  const parser = parse({ ...dialect, delimiter: header.delimiter })
  // The parser's own line numbers would cost an object for each row.
  parser.on('data', (texts: string[]) => {
    const isHeader = texts.every((text, index) => text === headings[index])
    if (!isHeader && texts.some(Boolean)) batch.push({ line, texts })
    line += 1
    for (const text of texts) if (/[\r\n]/.test(text)) line += text.match(LINE_BREAK)!.length
  })
  const ended = finished(parser).catch((error: CsvError) => error)

  for await (const chunk of text) {
    if (await new Promise((written) => parser.write(chunk, written))) break
    batchLength += chunk.length
    if (batch.length < BATCH_ROWS && batchLength < MAX_ROW_BYTES) continue
    while (batch.length > 0) yield batch.splice(0, 2 * BATCH_ROWS)
    batchLength = 0
  }
  parser.end()
  const error = await ended
  yield batch
  if (error) {
    const cause = syntaxFaults[error.code] ?? 'text follows the quote that closes the cell'
    throw new FileFault(line, headings[Number(error.index)], cause)
  }
}
