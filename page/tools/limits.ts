// The limits on a model's geometry. docs/limits.md states them.
export const LIMITS = {
  vertices: 4_000_000,
  /** Vertices, counted anew for each instance. */
  placed: 100_000_000,
  /** In one accessor. A mesh has about six indices for each vertex. */
  elements: 24_000_000,
  /** Of all accessors and compressed views. The file need not hold them: an accessor without a view is zeros. */
  unpackedBytes: 1 << 30,
  /** Nodes, and for each the primitives of its mesh. */
  objects: 250_000,
  meshTriangles: 500_000,
  /** Metres from the origin along each axis: TDI_MAX_MODEL_REACH. */
  reach: 1_000_000,
};

export function checkLimit(count: number, limit: number, what: string): void {
  if (count > limit) throw new Error(`it has ${count} ${what}, past the limit of ${limit}`);
}
