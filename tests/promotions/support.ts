export const ENTRY = 'entry { id day reward { name } }'

export const promotionInput = (input = {}) => ({
  title: 'Spring draw',
  startsAt: '2000-01-01T00:00:00Z',
  endsAt: '2999-01-01T00:00:00Z',
  rewards: [{ name: 'Mug', quantity: 60 }],
  ...input,
})

export const addPromotion = (shop, input = {}) =>
  shop.create(
    'createPromotion',
    promotionInput(input),
    'promotion { id winProbability rewards { id name quantity remaining } }',
  )

export const enter = (client, { id }) => client.mutate('enterPromotion', { promotionId: id }, ENTRY)
