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
  accessors?: { count: number }[];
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

function readFromDisk(parser: GLTFParser, folder: string): GLTFLoaderPlugin {
  const { accessors = [], buffers = [], images = [] } = parser.json as Description;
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
      for (const { count } of accessors) checkLimit(count, LIMITS.elements, "elements in one accessor");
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
