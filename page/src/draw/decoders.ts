// What only some models need. Each is a part of the page of its own, fetched for the first file that uses it.
import type { WebGLRenderer } from "three";
import type { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { createModelLoader, VRM_EXTENSION } from "../models/loader.ts";

/** A GLB's JSON follows its length, at these offsets. */
const GLB = { magic: 0x46546c67, lengthAt: 12, jsonAt: 20 };

/** three.js wants its decoders before it reads a file. */
function extensionsOf(file: ArrayBuffer): string[] {
  const view = new DataView(file);
  const isBinary = file.byteLength >= GLB.jsonAt && view.getUint32(0, true) === GLB.magic;
  const json = isBinary ? file.slice(GLB.jsonAt, GLB.jsonAt + view.getUint32(GLB.lengthAt, true)) : file;
  return (JSON.parse(new TextDecoder().decode(json)) as { extensionsUsed?: string[] }).extensionsUsed ?? [];
}

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}

export class Decoders {
  private readonly draco = once(async () => {
    const { DRACO_GLTF_CONFIG, DRACOLoader } = await import("three/addons/loaders/DRACOLoader.js");
    return new DRACOLoader().setDecoderPath(DRACO_GLTF_CONFIG);
  });

  private readonly ktx2 = once(async () => {
    const { KTX2Loader } = await import("three/addons/loaders/KTX2Loader.js");
    return new KTX2Loader().detectSupport(this.renderer);
  });

  constructor(private readonly renderer: WebGLRenderer) {}

  /** A loader with all that the file needs. */
  async loaderFor(file: ArrayBuffer): Promise<GLTFLoader> {
    const extensions = extensionsOf(file);
    const uses = (name: RegExp): boolean => extensions.some((extension) => name.test(extension));
    const [draco, ktx2, meshopt, vrm] = await Promise.all([
      uses(/^KHR_draco_mesh_compression$/) ? this.draco() : undefined,
      uses(/^KHR_texture_basisu$/) ? this.ktx2() : undefined,
      uses(/^(EXT|KHR)_meshopt_compression$/) ? import("three/addons/libs/meshopt_decoder.module.js") : undefined,
      uses(VRM_EXTENSION) ? import("./vrm.ts") : undefined,
    ]);
    const loader = createModelLoader({ draco, ktx2, meshopt: meshopt?.MeshoptDecoder });
    return vrm ? loader.register(vrm.vrmMaterials) : loader;
  }
}
