// Loads a model from the disk with the page's loader. Textures are checked for being whole, and never decoded.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unescape } from "node:querystring";
import { Group, type Object3D, Texture } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import type { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import type { GLTF, GLTFLoaderPlugin, GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";
import { createModelLoader } from "../src/models/loader.ts";
import { checkImage } from "./images.ts";
import { checkLimit, LIMITS } from "./limits.ts";

interface Description {
  accessors?: { count: number; type: string; componentType: number }[];
  bufferViews?: { extensions?: Record<string, { count?: number; byteStride?: number }> }[];
  nodes?: { mesh?: number }[];
  meshes?: { primitives: unknown[] }[];
  buffers?: { uri?: string; byteLength: number }[];
  images?: { uri?: string }[];
}

const DATA_URI = /^data:/i;

/** The path that a browser would ask for, as src/files/gltf.c has it. */
function pathOf(uri: string): string {
  return unescape(uri.replace(/[?#].*/s, "").replaceAll("\\", "/"));
}

function arrayBufferOf(bytes: Buffer): ArrayBuffer {
  return new Uint8Array(bytes).buffer;
}

const COMPONENTS: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };
const COMPONENT_BYTES: Record<number, number> = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 };

/** The loader allocates whatever a file's counts ask for, so they are checked first. */
function checkCounts({ accessors = [], bufferViews = [], nodes = [], meshes = [] }: Description): void {
  let bytes = 0;
  for (const { count, type, componentType } of accessors) {
    checkLimit(count, LIMITS.elements, "elements in one accessor");
    bytes += Math.max(count || 0, 0) * (COMPONENTS[type] ?? 0) * (COMPONENT_BYTES[componentType] ?? 0);
  }
  for (const { count = 0, byteStride = 0 } of bufferViews.flatMap(({ extensions = {} }) => Object.values(extensions))) {
    bytes += Math.max(count * byteStride || 0, 0);
  }
  checkLimit(bytes, LIMITS.unpackedBytes, "bytes of unpacked data");
  const objects = nodes.reduce((sum, { mesh = -1 }) => sum + 1 + (meshes[mesh]?.primitives.length ?? 0), 0);
  checkLimit(objects, LIMITS.objects, "nodes and primitives");
}

function readFromDisk(parser: GLTFParser, folder: string): GLTFLoaderPlugin {
  const { buffers = [], images = [] } = parser.json as Description;
  const loadOwnChunk = parser.loadBuffer.bind(parser);
  const read = async (uri: string): Promise<ArrayBuffer> =>
    DATA_URI.test(uri) ? (await fetch(uri)).arrayBuffer() : arrayBufferOf(readFileSync(join(folder, pathOf(uri))));

  parser.loadTextureImage = () => Promise.resolve(new Texture());
  parser.loadBuffer = async (index) => {
    const { uri, byteLength = 0 } = buffers[index] ?? {};
    const bytes = (await (uri === undefined ? loadOwnChunk(index) : read(uri))) as ArrayBuffer | null;
    const name = uri === undefined || DATA_URI.test(uri) ? index : `'${pathOf(uri)}'`;
    if (bytes && bytes.byteLength >= byteLength) return bytes;
    throw new Error(`its buffer ${name} is cut short: it has ${bytes?.byteLength ?? 0} of ${byteLength} bytes`);
  };
  return {
    name: "tandem_disk",
    async beforeRoot() {
      checkCounts(parser.json as Description);
      for (const { uri } of images) {
        if (uri !== undefined && !DATA_URI.test(uri)) checkImage(Buffer.from(await read(uri)), pathOf(uri));
      }
      // One that holds only an image would otherwise go unread.
      await Promise.all(buffers.flatMap(({ uri }, index) => (uri === undefined ? [] : [parser.getDependency("buffer", index)])));
    },
  };
}

/** The scene that a page would draw. */
export async function loadScene(file: string, draco: DRACOLoader): Promise<Object3D> {
  // The KTX2 loader is only handed on to `loadTextureImage`.
  const loader = createModelLoader({ draco, meshopt: MeshoptDecoder, ktx2: new KTX2Loader() });
  loader.register((parser) => readFromDisk(parser, dirname(file)));
  // A file may have no scene at all.
  const gltf: Partial<GLTF> = await loader.parseAsync(arrayBufferOf(readFileSync(file)), "");
  return gltf.scene ?? new Group();
}
