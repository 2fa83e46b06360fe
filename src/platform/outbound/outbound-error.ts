/** A request that got no whole answer. The message names the cause, and never a header, path or query. */
export class OutboundError extends Error {
  constructor(
    message: string,
    /** Whether the same request may well succeed a moment later. */
    readonly transient = false,
  ) {
    super(message)
  }
}

/** An address that the rules forbid, whatever its server would say. */
export class ForbiddenAddress extends OutboundError {}
