import { reject } from '../errors.ts';
import type { Json } from '../json.ts';
import { type Builtin, type Builtins, computing, selecting } from './define.ts';

const SMALLEST_NORMAL = 2.2250738585072014e-308;
const SAME_AS_IN_C = [
  'floor',
  'ceil',
  'trunc',
  'sqrt',
  'cbrt',
  'exp',
  'expm1',
  'log',
  'log2',
  'log10',
  'log1p',
] as const;
const TRIGONOMETRY = [
  'sin',
  'cos',
  'tan',
  'asin',
  'acos',
  'atan',
  'sinh',
  'cosh',
  'tanh',
  'asinh',
  'acosh',
  'atanh',
] as const;

const numberIn = (value: Json): number => (typeof value === 'number' ? value : reject(value, 'number required'));
const isNormal = (value: Json): boolean => Number.isFinite(value) && Math.abs(Number(value)) >= SMALLEST_NORMAL;
const isInfinite = (value: Json): boolean => value === Infinity || value === -Infinity;
const isFiniteNumber = (value: Json): boolean => typeof value === 'number' && !isInfinite(value);

function unary(compute: (value: number) => Json): Builtin {
  return computing((_spend, value) => compute(numberIn(value)));
}

function binary(compute: (a: number, b: number) => number): Builtin {
  return computing((_spend, _input, a, b) => compute(numberIn(a), numberIn(b)));
}

const roundToEven = unary((value) => (Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value)));

export const NUMBER_BUILTINS: Builtins = {
  ...Object.fromEntries([...SAME_AS_IN_C, ...TRIGONOMETRY].map((name) => [`${name}/0`, unary(Math[name])])),
  'fabs/0': unary(Math.abs),
  'round/0': unary((value) => Math.sign(value) * Math.round(Math.abs(value))),
  'rint/0': roundToEven,
  'nearbyint/0': roundToEven,
  'exp2/0': unary((value) => 2 ** value),
  'exp10/0': unary((value) => 10 ** value),
  'modf/0': unary((value) => [value % 1, Math.trunc(value)]),
  'pow/2': binary((a, b) => a ** b),
  'atan2/2': binary(Math.atan2),
  'hypot/2': binary(Math.hypot),
  'fmin/2': binary(Math.min),
  'fmax/2': binary(Math.max),
  'fmod/2': binary((a, b) => a % b),
  'infinite/0': computing(() => Infinity),
  'nan/0': computing(() => NaN),
  'isnan/0': computing((_spend, value) => Number.isNaN(value)),
  'isinfinite/0': computing((_spend, value) => isInfinite(value)),
  'isfinite/0': computing((_spend, value) => isFiniteNumber(value)),
  'isnormal/0': computing((_spend, value) => isNormal(value)),
  'finites/0': selecting(isFiniteNumber),
  'normals/0': selecting(isNormal),
};
