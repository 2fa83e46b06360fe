import type { Transaction } from '../../platform/write.ts'
import { BATCH_SIZE } from './index-products.ts'

/** The next batch of a walk through all products, deleted ones too. */
export async function lockNextProducts(tx: Transaction, after: number): Promise<number[]> {
  const rows = await tx.db.$queryRaw<{ id: number }[]>`
    SELECT id FROM products WHERE id > ${after} ORDER BY id LIMIT ${BATCH_SIZE} ${tx.shop.dialect.forUpdate}`
  return rows.map(({ id }) => id)
}
