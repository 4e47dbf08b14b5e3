import { type Choice, FAMILIES } from './abi.js';

export type ErrorCode = Choice<'E'>;

/** A refusal by the library or the daemon. Its message is fit to show to a person. */
export class CamsyncError extends Error {
  override readonly name = 'CamsyncError';

  constructor(
    message: string,
    readonly code: ErrorCode = 'invalid',
  ) {
    super(message);
  }
}

/** @internal */
export function errorCode(result: number): ErrorCode | undefined {
  return (Object.keys(FAMILIES.E) as ErrorCode[]).find((code) => FAMILIES.E[code] === result);
}
