// Numbers as people type and read them.
import { CamsyncError } from 'camsync';

/** A comma is a decimal point, unless it could as well be separating thousands. */
export function typedNumber(typed: string): number {
  const text = typed.trim();
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text))
    throw new CamsyncError(
      `“${text}” could mean two numbers: write ${text.replace(',', '')} or ${text.replace(',', '.')}`,
    );
  if (!/^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?$/i.test(text)) throw new CamsyncError(`“${text}” is not a number`);
  return Number(text.replace(',', '.'));
}

export function typedBetween(typed: string, least: number, most: number, what: string): number {
  const value = typedNumber(typed);
  if (value < least || value > most) throw new CamsyncError(`${what} must be from ${least} to ${most}`);
  return value;
}

/** A whole position as an engine prints it, such as `1 2 3`, `(1, 2, 3)` or `X=1 Y=2 Z=3`; else undefined. */
export function typedPosition(typed: string): [number, number, number] | undefined {
  const words = typed.split(/(?:[xyz]\s*[=:]|[\s,;()[\]])+/i).filter(Boolean);
  const [x = NaN, y = NaN, z = NaN] = words.map(Number);
  // 1,000,000 is one number with its thousands separated.
  if (words.length !== 3 || /^\s*[+-]?[1-9]\d{0,2}(,\d{3}){2}\s*$/.test(typed)) return undefined;
  return [x, y, z].every(Number.isFinite) ? [x, y, z] : undefined;
}

export function numberText(value: number): string {
  return String(Number(value.toFixed(Math.abs(value) < 10 ? 3 : 2)));
}

/** From above -180 up to 180. */
export function wrapDegrees(degrees: number): number {
  return degrees - 360 * Math.ceil((degrees - 180) / 360);
}
