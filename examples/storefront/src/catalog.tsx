import { useQuery } from '@apollo/client/react'
import { useEffect, useRef, useState } from 'react'
import { Cover } from './cover.tsx'
import {
  BrandsDocument,
  ProductsDocument,
  type ProductCardFragment,
  type ProductSort,
  type ProductsQueryVariables as Choice,
} from './generated/operations.ts'
import { formatMoney } from './money.ts'
import { linkTo } from './route.ts'

const SORTS: Record<ProductSort, string> = {
  LATEST: 'Newest',
  LIKES_DESC: 'Most liked',
  PRICE_ASC: 'Lowest price',
  PRICE_DESC: 'Highest price',
}

export function Catalog({ choice, onChoose }: { choice: Choice; onChoose: (choice: Choice) => void }) {
  const brands = useQuery(BrandsDocument).data?.brands.nodes ?? []
  const { data, error, loading, fetchMore } = useQuery(ProductsDocument, { variables: choice })
  const { edges, pageInfo, totalCount } = data?.products ?? {}
  // A failed `fetchMore` sets no `error`, so without this the same page would be asked for without end.
  const [failedAfter, setFailedAfter] = useState<string | null>()
  const after = pageInfo?.endCursor
  return (
    <section>
      <div className="toolbar">
        <h2>
          {choice.query ? `“${choice.query}”` : 'On the shelves'} <small>{totalCount}</small>
        </h2>
        <select
          aria-label="Brand"
          value={choice.brandId ?? ''}
          onChange={({ target }) => onChoose({ ...choice, brandId: target.value || undefined })}
        >
          <option value="">All brands</option>
          {brands.map(({ id, name }) => (
            <option key={id} value={id} label={name} />
          ))}
        </select>
        <select
          aria-label="Sort"
          value={choice.sort}
          onChange={({ target }) => onChoose({ ...choice, sort: target.value as ProductSort })}
        >
          {Object.entries(SORTS).map(([sort, label]) => (
            <option key={sort} value={sort} label={label} />
          ))}
        </select>
      </div>
      {error && <p role="alert">{error.message}</p>}
      {totalCount === 0 && <p className="quiet">Nothing matches.</p>}
      <div className="grid">
        {edges?.map(({ node }) => (
          <Card key={node.id} product={node} />
        ))}
      </div>
      {after && after === failedAfter ? (
        <button onClick={() => setFailedAfter(null)}>Show more</button>
      ) : (
        pageInfo?.hasNextPage &&
        !loading &&
        !error && (
          <WhenNear onNear={() => fetchMore({ variables: { after } }).catch(() => setFailedAfter(after))} />
        )
      )}
    </section>
  )
}

function Card({ product }: { product: ProductCardFragment }) {
  const { id, name, brand, price, stock, likeCount } = product
  return (
    <a className="card" href={linkTo({ productId: id })}>
      <Cover product={product} />
      <h3>{name}</h3>
      <span className="quiet">{brand?.name}</span>
      <span className="row">
        <b>{!price ? 'Coming soon' : stock === 0 ? 'Sold out' : formatMoney(price)}</b>
        <span className="quiet">♥ {likeCount}</span>
      </span>
    </a>
  )
}

/** Calls back when the reader has scrolled to within a little of it. */
function WhenNear({ onNear }: { onNear: () => void }) {
  const mark = useRef<HTMLDivElement>(null)
  useEffect(() => {
    const observer = new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && onNear(), {
      rootMargin: '200px',
    })
    observer.observe(mark.current!)
    return () => observer.disconnect()
  }, [onNear])
  return <div ref={mark} />
}
