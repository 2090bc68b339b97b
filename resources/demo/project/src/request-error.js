/** A mistake of the caller's, which is answered with this status. */
export class RequestError extends Error {
  constructor(status, message, problems = []) {
    super(message)
    this.status = status
    this.problems = problems
  }
}
