// Decimal arithmetic on doubles. A number stands for the shortest decimal that rounds to it, so 0.1 is one tenth.
// A result that overflows is not finite, and the caller reports it.

/** The number `digits` × 10^`exponent`. */
interface Decimal {
  digits: bigint;
  exponent: number;
}

/** Amounts with up to four decimals use fixed-point arithmetic, in integer ten-thousandths. */
const SCALE = 1e4;
/** Up to this many, no two such amounts share a floating-point number. */
const MOST_UNITS = 1e15;

function toUnits(value: number): number {
  const units = Math.round(value * SCALE);
  return units / SCALE === value && Math.abs(units) < MOST_UNITS ? units : NaN;
}

function toDecimal(value: number): Decimal {
  const [mantissa = "", exponent] = value.toExponential().split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  return { digits: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
}

function digitsAt(decimal: Decimal, exponent: number): bigint {
  return decimal.digits * 10n ** BigInt(decimal.exponent - exponent);
}

function fromDecimal({ digits, exponent }: Decimal): number {
  return readNumber(`${digits}e${exponent}`);
}

/** False for a number that was already rounded, such as a third. */
function isExact(value: number): boolean {
  return Number.isFinite(value) && (Number.isInteger(value) || Number(value.toPrecision(15)) === value);
}

/** Drops the floating-point noise from a result next to a short decimal, so that three thirds make 1. */
function settle(result: number, magnitude: number = Math.abs(result)): number {
  if (!(magnitude <= Number.MAX_SAFE_INTEGER))
    return significantDigits(String(result)).length > 15 ? Infinity : result;
  if (Number.isInteger(result)) return result + 0;
  const short = round(result, Math.max(0, 12 - Math.floor(Math.log10(magnitude))));
  return Math.abs(short - result) <= magnitude * 2 * Number.EPSILON ? short : result;
}

function significantDigits(numeral: string): string {
  return /[1-9](?:\d*[1-9])?/.exec(numeral.replace(/e.*|\./gi, ""))?.[0] ?? "";
}

/** Reads a well-formed numeral. One so large that digits would change gives Infinity. */
export function readNumber(numeral: string): number {
  const value = Number(numeral) + 0;
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  return significantDigits(numeral) === significantDigits(String(value)) ? value : Infinity;
}

/** Writes every digit, and never an exponent. */
export function writeNumber(value: number): string {
  const usual = String(value);
  if (!usual.includes("e")) return usual;
  const { digits, exponent } = toDecimal(Math.abs(value));
  const plain =
    exponent >= 0 ? digits + "0".repeat(exponent) : `0.${String(digits).padStart(-exponent, "0")}`;
  return value < 0 ? `-${plain}` : plain;
}

export function add(a: number, b: number): number {
  const units = toUnits(a) + toUnits(b);
  if (!Number.isNaN(units)) return units / SCALE;
  if (!isExact(a) || !isExact(b)) return settle(a + b, Math.max(Math.abs(a), Math.abs(b), Math.abs(a + b)));
  const [x, y] = [toDecimal(a), toDecimal(b)];
  const exponent = Math.min(x.exponent, y.exponent);
  return fromDecimal({ digits: digitsAt(x, exponent) + digitsAt(y, exponent), exponent });
}

export function subtract(a: number, b: number): number {
  return add(a, 0 - b);
}

export function multiply(a: number, b: number): number {
  const units = toUnits(a) * toUnits(b);
  if (Math.abs(units) <= Number.MAX_SAFE_INTEGER) return units / (SCALE * SCALE) + 0;
  if (!isExact(a) || !isExact(b)) return settle(a * b);
  const [x, y] = [toDecimal(a), toDecimal(b)];
  return fromDecimal({ digits: x.digits * y.digits, exponent: x.exponent + y.exponent });
}

export function divide(a: number, b: number): number {
  const quotient = toUnits(a) / toUnits(b);
  return Number.isNaN(quotient) ? settle(a / b) : quotient + 0;
}

/** A half rounds away from zero. Negative `places` round to tens, hundreds and so on. */
export function round(value: number, places: number): number {
  if (!Number.isFinite(value)) return value;
  const { digits, exponent } = toDecimal(Math.abs(value));
  const dropped = -places - exponent;
  if (dropped <= 0) return value;
  if (dropped > String(digits).length) return 0;
  const unit = 10n ** BigInt(dropped);
  return Math.sign(value) * fromDecimal({ digits: (digits + unit / 2n) / unit, exponent: -places }) + 0;
}
