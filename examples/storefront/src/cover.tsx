import type { ProductCardFragment } from './generated/operations.ts'

/** The product's picture, or one drawn from its name: the demo shop has no image files. */
export function Cover({ product: { name, imageUrl, book } }: { product: ProductCardFragment }) {
  if (imageUrl) return <img className="cover" src={imageUrl} alt="" loading="lazy" />
  const seed = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0)
  return (
    <div className="cover" data-tint={seed % 7} data-shape={seed % 4} aria-hidden>
      {book ? (
        <div className="jacket">
          <b>{name}</b>
          <small>{book.authors[0]}</small>
        </div>
      ) : (
        <div className="object" />
      )}
    </div>
  )
}
