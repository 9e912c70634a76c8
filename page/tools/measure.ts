// The measuring tool, which src/cli/measurer.c runs. Descriptor 3 is a file that holds the request: for each model,
// "m" if its mesh is wanted or else "-", its path, and a zero byte. The answers are appended in the same order.
//
// An answer is a section (a u32 length, then that many bytes) that starts with a byte. After 0 comes the cause of a
// failure, ending in a zero byte, and no more answers. After 1 come min and max (f32); sections for the hull, the
// vertices (f32) and the triangles (u32); and for each part a section with its path and a zero byte, then seven f32.
import { appendFileSync, readFileSync } from "node:fs";
import type { Vector3 } from "three";
import { createDracoLoader } from "./draco.ts";
import { loadScene } from "./load.ts";
import { measure, type Measurement } from "./measurement.ts";

const EXCHANGE = 3;

function bytesOf(numbers: Float32Array | Uint32Array): Buffer {
  return Buffer.from(numbers.buffer);
}

function floatsOf(vectors: Iterable<number>[]): Buffer {
  return bytesOf(Float32Array.from(vectors.flatMap((vector) => [...vector])));
}

function section(contents: Buffer[]): Buffer {
  const body = Buffer.concat(contents);
  return Buffer.concat([bytesOf(Uint32Array.of(body.length)), body]);
}

function encode({ bounds, hull, mesh, parts }: Measurement): Buffer {
  const points = (vectors: Vector3[]): Buffer => section([floatsOf(vectors)]);
  return section([
    Buffer.of(1),
    floatsOf([bounds.min, bounds.max]),
    points(hull),
    points(mesh.vertices),
    section([bytesOf(Uint32Array.from(mesh.corners))]),
    ...parts.flatMap(({ path, position, rotation }) => [section([Buffer.from(`${path}\0`)]), floatsOf([position, rotation])]),
  ]);
}

/** Ours are plain errors, as are three's and meshopt's. Whatever else is thrown comes from reading a file that is not as glTF has it. */
function causeOf(error: unknown): string {
  // The Draco worker rejects with a message of its own shape.
  const { message, error: dracoMessage } = error as { message?: string; error?: string };
  const text = message ?? dracoMessage ?? String(error);
  const isOurs = error instanceof Error && error.name === "Error" && !/^(THREE\.|Malformed buffer)/.test(text);
  return isOurs ? text : `it is damaged: ${text.replace(/^THREE\.\w+: /, "")}`;
}

function fail(error: unknown): never {
  appendFileSync(EXCHANGE, section([Buffer.of(0), Buffer.from(`${causeOf(error)}\0`)]));
  process.exit(1);
}

// The loader warns of what it can do without, and some of its failures reach no caller.
console.warn = () => undefined;
process.on("uncaughtException", fail);

const draco = createDracoLoader();
for (const job of readFileSync(EXCHANGE, "utf8").split("\0").slice(0, -1)) {
  appendFileSync(EXCHANGE, encode(measure(await loadScene(job.slice(1), draco), job.startsWith("m"))));
}
draco.dispose();
