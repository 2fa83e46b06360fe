import { batchesOf } from '../../platform/batches.ts'
import type { Dialect } from '../../platform/database/dialect.ts'
import { join, raw, sql, valuesOf, type Sql } from '../../platform/database/sql.ts'
import type { Transaction } from '../../platform/write.ts'

export const ROWS_PER_STATEMENT = 5000

/** Both tables hold an amount for each period and product. */
type TallyTable = 'sales' | 'like_gains'

interface Row extends Record<string, string | number> {
  period: string
  product_id: number
  amount: number
}

/** Adds rows of (period, product_id, amount) to what the table holds. */
export function addTo(dialect: Dialect, table: TallyTable, rows: Sql): Sql {
  const orAdd =
    dialect.name === 'mysql'
      ? `ON DUPLICATE KEY UPDATE amount = ${table}.amount + VALUES(amount)`
      : 'ON CONFLICT DO UPDATE SET amount = amount + excluded.amount'
  return sql`INSERT INTO ${raw(table)} ${rows} ${raw(orAdd)}`
}

/** Gathers one transaction's gains and losses, to write them together. */
export class Tally {
  private readonly rows = new Map<string, Row>()

  add(period: string, productId: number, amount: number): void {
    const key = `${period}:${productId}`
    amount += this.rows.get(key)?.amount ?? 0
    this.rows.set(key, { period, product_id: productId, amount })
  }

  async save(tx: Transaction, table: TallyTable): Promise<void> {
    // Key order: two writes of the same rows must not lock them crosswise.
    const rows = [...this.rows.values()].sort(
      (a, b) => a.period.localeCompare(b.period) || a.product_id - b.product_id,
    )
    for (const some of batchesOf(rows, ROWS_PER_STATEMENT)) {
      const values = table === 'sales' ? valuesOf(some) : withBrands(some)
      await tx.db.$executeRaw(addTo(tx.shop.dialect, table, values))
    }
  }
}

function withBrands(rows: Row[]): Sql {
  const values = rows.map(
    ({ period, product_id: id, amount }) =>
      sql`(${period}, ${id}, ${amount}, (SELECT brand_id FROM products WHERE id = ${id}))`,
  )
  return sql`(period, product_id, amount, brand_id) VALUES ${join(values)}`
}
