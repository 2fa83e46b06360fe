/** The tokens that the demo, and only the demo, hands to its playground. */
export interface DemoTokens {
  member: string
  staff: string
}
