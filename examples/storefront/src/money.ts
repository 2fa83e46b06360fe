interface Money {
  amount: string
  currencyCode: string
}

/** `Intl` takes the decimal string as it is, so no float touches it. */
export function formatMoney({ amount, currencyCode: currency }: Money): string {
  return new Intl.NumberFormat('en', { style: 'currency', currency }).format(amount as `${number}`)
}

/** In whole minor units, for the same reason. */
export function times({ amount, currencyCode }: Money, quantity: number): Money {
  const decimals = amount.split('.')[1]?.length ?? 0
  const digits = String(BigInt(amount.replace('.', '')) * BigInt(quantity)).padStart(decimals + 1, '0')
  return {
    amount: decimals > 0 ? `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}` : digits,
    currencyCode,
  }
}
