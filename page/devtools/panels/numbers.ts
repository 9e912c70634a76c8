// Reading typed numbers into what a field can hold, and laying a range along a slider.
import type { FieldInfo } from "../protocol.ts";

export type Range = NonNullable<FieldInfo["range"]>;
export type NumberKind = Pick<FieldInfo, "kind" | "range"> & { bits?: number };

/** More steps than this cannot be told apart on a slider, so a longer range is laid out on a curve. */
const MOST_EVEN_STEPS = 2000;
const CURVE = 4;

export function isWhole({ kind }: NumberKind): boolean {
  return kind === "int" || kind === "uint";
}

function clamp<T extends number | bigint>(value: T, lowest: T, highest: T): T {
  return value < lowest ? lowest : value > highest ? highest : value;
}

/** Takes away the dust that adding steps of 0.1 leaves. */
export function tidy(value: number, digits = 12): number {
  return Number(value.toPrecision(digits));
}

function parseWhole(text: string, { kind, range, bits = 64 }: NumberKind): number | string {
  const span = 1n << BigInt(kind === "int" ? bits - 1 : bits);
  let value = clamp(/^[-+]?\d+$/.test(text) ? BigInt(text) : BigInt(Math.round(Number(text))), kind === "int" ? -span : 0n, span - 1n);
  if (range && value < range.minimum) value = BigInt(Math.ceil(range.minimum));
  if (range && value > range.maximum) value = BigInt(Math.floor(range.maximum));
  // JSON's numbers lose the last digits of a larger one.
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

/** The nearest value that the field can hold, or nothing if the text is no number. A comma is a decimal point. */
export function parseNumber(typed: string, field: NumberKind): number | string | undefined {
  const text = typed.trim().replace(",", ".");
  if (text === "" || !Number.isFinite(Number(text))) return undefined;
  if (isWhole(field)) return parseWhole(text, field);
  return field.range ? clamp(Number(text), field.range.minimum, field.range.maximum) : Number(text);
}

/** What an arrow key adds. */
export function stepOf(field: NumberKind): number {
  const step = field.range?.step ?? 0;
  return isWhole(field) ? Math.max(1, Math.round(step)) : step || 0.1;
}

export interface Scale {
  min: number;
  max: number;
  step: number;
  valueAt(position: number): number;
  positionOf(value: number): number;
}

export function scaleOf({ minimum, maximum, step: given }: Range, whole: boolean): Scale {
  const span = maximum - minimum;
  const step = whole ? Math.max(1, Math.round(given)) : tidy(given || span / 1000, 6);
  if (span / step <= MOST_EVEN_STEPS || minimum < 0) {
    return { min: minimum, max: maximum, step, valueAt: (position) => position, positionOf: (value) => value };
  }
  const valueAt = (position: number): number => {
    const value = position >= 1 ? maximum : tidy(minimum + span * position ** CURVE, 3);
    return clamp(whole ? Math.round(value) : value, minimum, maximum);
  };
  return { min: 0, max: 1, step: 0.002, valueAt, positionOf: (value) => (Math.max(value - minimum, 0) / span) ** (1 / CURVE) };
}
