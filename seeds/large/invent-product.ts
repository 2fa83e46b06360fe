import type { ProductDraft } from '../../src/features/catalog/add-products.ts'
import { Dice } from './dice.ts'
import { capitalized, inventWord, listOf } from './vocabulary.ts'

const PRODUCTS_PER_BRAND = 200
const FIRST_EDIT = Date.UTC(2023, 0, 1)
const EDIT_SECONDS = 2 * 365 * 86_400

const styles = listOf(
  'Classic Everyday Compact Folding Handmade Large Light Rustic Slim Studio Travel Vintage',
)
const materials = listOf('Cotton Oak Steel Ceramic Linen Leather Bamboo Glass Wool Copper Walnut Canvas Cork')
const things = listOf(`
  Mug Lamp Notebook Backpack Chair Blanket Kettle Bowl Shelf Apron Basket Bottle Clock Cushion Desk Frame
  Jacket Mat Organizer Pan Planter Scarf Stool Teapot Tote Towel Tray Umbrella Vase Wallet`)
const colors = listOf('Black White Natural Navy Grey Olive Sand Rust Cream Forest Sky Plum')
const claims = [
  'Made to last for years of daily use.',
  'Easy to clean and simple to store.',
  'Finished by hand in small batches.',
  'Ships in recycled packaging.',
]
const trades = listOf('Works Home Supply Studio Goods Living Makers')

/** The generated product of this number, from 1. It is the same in a catalog of any size. */
export function inventProduct(number: number): Omit<ProductDraft, 'sku'> & { brand: string } {
  const dice = new Dice(number)
  const brand = dice.zipf(Math.ceil(number / PRODUCTS_PER_BRAND) + 4)
  const [material, thing, color] = [dice.pickSkewed(materials), dice.pick(things), dice.pickSkewed(colors)]
  return {
    name: `${dice.pick(styles)} ${material} ${thing}, ${color}`,
    description: `${material} ${thing.toLowerCase()} in ${color.toLowerCase()}. ${dice.pick(claims)}`,
    imageUrl: `https://images.example.com/products/${number}.jpg`,
    brand: `${capitalized(inventWord('english', brand))} ${trades[brand % trades.length]}`,
    price: dice.chance(0.02)
      ? null
      : BigInt((4 + dice.zipf(40) + dice.zipf(900)) * 100 + dice.pick([0, 50, 99])),
    stock: dice.chance(0.1) ? 0 : 5 + dice.zipf(500),
    updatedAt: FIRST_EDIT + dice.below(EDIT_SECONDS) * 1000,
  }
}
