export const QUANTITY =
  /^\+?(\d{1,20}\.?\d{0,20}|\.\d{1,20})(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d{1,2}))?$/;

const EXPONENTS: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

/** A quantity in thousandths, rounded up as the API server does: 500 for `0.5`. */
export function thousandthsOf(quantity: string): number {
  const [, digits = "0", binary, decimal = "", exponent] = QUANTITY.exec(quantity) ?? [];
  // Moving the decimal point in the text is exact, while 1.1 * 1000 is not.
  const scaled = Number(`${digits}e${3 + (EXPONENTS[decimal] ?? Number(exponent ?? 0))}`);
  return Math.ceil(binary ? scaled * 1024 ** ("KMGTPE".indexOf(binary) + 1) : scaled);
}

export const GIB = 2 ** 30;

/** The number that a Kubernetes quantity stands for, or undefined for any other value. */
export const amountOf = (value: unknown) =>
  (typeof value === "string" || typeof value === "number") && QUANTITY.test(String(value))
    ? thousandthsOf(String(value)) / 1000
    : undefined;

/** The resource that NVIDIA's device plugin adds to a node. */
export const NVIDIA_GPU = "nvidia.com/gpu";
export const STORAGE = "ephemeral-storage";
