import { useQuery } from '@apollo/client/react'
import { useState } from 'react'
import { SuggestionsDocument } from './generated/operations.ts'
import { linkTo } from './route.ts'

export function SearchBox({ query = '' }: { query?: string }) {
  const [text, setText] = useState(query)
  const prefix = text.trim()
  const isTyping = prefix !== '' && prefix !== query
  const { data, previousData } = useQuery(SuggestionsDocument, { variables: { prefix }, skip: !isTyping })
  return (
    <form
      role="search"
      onSubmit={(event) => {
        event.preventDefault()
        location.hash = linkTo(prefix ? { query: prefix } : {})
      }}
    >
      <input
        type="search"
        aria-label="Search"
        placeholder="Search books and goods"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {isTyping && (
        <nav aria-label="Suggestions" onClick={() => setText(query)}>
          {(data ?? previousData)?.suggestions.map(({ text, book }) => (
            <a key={book?.id ?? text} href={linkTo(book ? { productId: book.product.id } : { query: text })}>
              {text} <span className="quiet">{book ? 'Book' : 'Author'}</span>
            </a>
          ))}
        </nav>
      )}
    </form>
  )
}
