import { useQuery } from '@apollo/client/react'
import { Cover } from './cover.tsx'
import { BestsellersDocument } from './generated/operations.ts'
import { linkTo } from './route.ts'

export function Bestsellers() {
  const { data } = useQuery(BestsellersDocument)
  return (
    <section className="bestsellers">
      <h2>Last week’s bestsellers</h2>
      <ol>
        {data?.bestsellers.entries.map(({ rank, count, product }) => (
          <li key={product.id}>
            <a href={linkTo({ productId: product.id })}>
              <i>{rank}</i>
              <Cover product={product} />
              <span>
                <h3>{product.name}</h3>
                <span className="quiet">{count > 0 ? `${count} sold` : product.brand?.name}</span>
              </span>
            </a>
          </li>
        ))}
      </ol>
    </section>
  )
}
