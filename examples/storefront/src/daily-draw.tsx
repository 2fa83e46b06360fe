import { useMutation, useQuery } from '@apollo/client/react'
import { DailyDrawDocument, EnterDrawDocument } from './generated/operations.ts'

export function DailyDraw() {
  const promotion = useQuery(DailyDrawDocument).data?.promotions.nodes[0]
  const [enter, { data, error, loading }] = useMutation(EnterDrawDocument)
  if (!promotion) return null
  const { id, title, rewards, viewerEntryToday: entry } = promotion
  const refusal = error ?? data?.enterPromotion.userErrors[0]
  return (
    <section className="draw">
      <h2>{title}</h2>
      <div>
        {rewards.map(({ id, name, remaining }) => (
          <div key={id} className="row">
            {name} <span>{remaining} left</span>
          </div>
        ))}
      </div>
      {entry ? (
        <p role="status">
          {entry.reward ? `You won: ${entry.reward.name}` : 'No luck today. Come back tomorrow.'}
        </p>
      ) : (
        <button disabled={loading} onClick={() => enter({ variables: { promotionId: id } })}>
          Enter today’s draw
        </button>
      )}
      {refusal && !entry && <p role="alert">{refusal.message}</p>}
    </section>
  )
}
