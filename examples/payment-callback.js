// Passes a payment provider's notices on to markOrderPaid. See docs/orders.md.
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { Webhook } from 'standardwebhooks'

const { SHELFGATE_URL, STAFF_TOKEN, PROVIDER_SECRET, PORT = 4100 } = process.env
const provider = new Webhook(PROVIDER_SECRET)

const query = `mutation ($input: MarkOrderPaidInput!) {
  markOrderPaid(input: $input) { userErrors { code } }
}`

/** Returns the status for the provider, which sends the notice again after a 503. */
async function receive(request) {
  let payment
  try {
    // Use your provider's own check and field names here.
    payment = provider.verify(await text(request), request.headers)
  } catch {
    return 401
  }

  const input = { id: payment.orderId, paymentReference: payment.id, amount: payment.amount }
  const reply = await fetch(SHELFGATE_URL, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${STAFF_TOKEN}` },
    body: JSON.stringify({ query, variables: { input } }),
  })
  const { data, errors } = await reply.json()
  if (errors) throw new Error(errors[0].message)

  const [refusal] = data.markOrderPaid.userErrors
  if (refusal?.code === 'TRY_AGAIN') return 503
  if (refusal) console.log(`Refund ${payment.id}: ${refusal.code}`)
  return 204
}

const server = createServer(async (request, response) => {
  const status = await receive(request).catch((error) => {
    console.error(error.message)
    return 503
  })
  response.writeHead(status).end()
}).listen(PORT, '127.0.0.1', () => console.log(`Listening on http://127.0.0.1:${server.address().port}/`))
