import type { Listener } from '../../platform/events.ts'
import { productDeleted, productSaved } from '../catalog/catalog.events.ts'
import { BULK_SIZE, recordBulkChange } from '../catalog/record-change.ts'
import { bookTag } from './book.loaders.ts'

export const bookListeners: Listener[] = [
  // A book's title is its product's name.
  productSaved.listen((tx, ids) => {
    if (ids.length > BULK_SIZE) recordBulkChange(tx)
    else tx.touch(...ids.map(bookTag))
  }),

  // A deleted book lets go of its ISBN, so that it can be added again.
  productDeleted.listen(async (tx, ids) => {
    await tx.db.book.updateMany({ where: { productId: { in: ids } }, data: { isbn13: null } })
    tx.touch(...ids.map(bookTag))
  }),
]
