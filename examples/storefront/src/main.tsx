import { ApolloProvider } from '@apollo/client/react'
import { useState } from 'react'
import { createRoot } from 'react-dom/client'
import { Bestsellers } from './bestsellers.tsx'
import { Catalog } from './catalog.tsx'
import { client } from './client.ts'
import { DailyDraw } from './daily-draw.tsx'
import type { ProductsQueryVariables } from './generated/operations.ts'
import { ProductPage } from './product-page.tsx'
import { useRoute } from './route.ts'
import { SearchBox } from './search-box.tsx'

function App() {
  const { productId, query } = useRoute()
  const [choice, setChoice] = useState<ProductsQueryVariables>({ sort: 'LATEST' })
  return (
    <>
      <header>
        <a className="logo" href="#">
          The Reading Room
        </a>
        <SearchBox key={query} query={query} />
      </header>
      <main>
        {!productId && !query && (
          <div className="front">
            <Bestsellers />
            <DailyDraw />
          </div>
        )}
        {productId ? (
          <ProductPage key={productId} id={productId} />
        ) : (
          <Catalog choice={{ ...choice, query }} onChoose={setChoice} />
        )}
      </main>
    </>
  )
}

createRoot(document.getElementById('root')!).render(
  <ApolloProvider client={client}>
    <App />
  </ApolloProvider>,
)
