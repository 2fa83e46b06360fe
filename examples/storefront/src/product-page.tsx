import { useMutation, useQuery } from '@apollo/client/react'
import { useEffect } from 'react'
import { Cover } from './cover.tsx'
import { LikeDocument, ProductDocument, UnlikeDocument, type LikesFragment } from './generated/operations.ts'
import { formatMoney } from './money.ts'
import { OrderForm } from './order-form.tsx'

export function ProductPage({ id }: { id: string }) {
  const { data, error } = useQuery(ProductDocument, { variables: { id }, fetchPolicy: 'cache-and-network' })
  useEffect(() => void scrollTo(0, 0), [])
  if (!data) return error && <p role="alert">{error.message}</p>
  const { product } = data
  if (!product) return <p role="alert">This product is no longer sold.</p>
  return (
    <article className="product">
      <Cover product={product} />
      <div>
        <span className="quiet">{product.brand?.name}</span>
        <h1>{product.name}</h1>
        {product.book && <p>by {product.book.authors.join(', ')}</p>}
        <p>{product.description}</p>
        <div className="row">
          <b className="price">{product.price ? formatMoney(product.price) : 'Coming soon'}</b>
          <LikeButton product={product} />
        </div>
        {product.price && <OrderForm productId={id} price={product.price} stock={product.stock} />}
      </div>
    </article>
  )
}

/** The payload holds the product's id, so Apollo's cache updates it wherever it is shown. */
function LikeButton({ product: { id, likeCount, viewerHasLiked } }: { product: LikesFragment }) {
  const [like] = useMutation(LikeDocument, { variables: { productId: id } })
  const [unlike] = useMutation(UnlikeDocument, { variables: { productId: id } })
  return (
    <button
      className="like"
      aria-label="Like"
      aria-pressed={viewerHasLiked}
      onClick={() => (viewerHasLiked ? unlike() : like())}
    >
      ♥ {likeCount}
    </button>
  )
}
