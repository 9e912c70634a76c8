// Reading glTF files into something that can be drawn many times.
import { type AnimationClip, type Group, Light, Mesh, SkinnedMesh, type Texture } from "three";
import type { GLTFLoaderPlugin, GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import { primitivesOf } from "../models/vertices.ts";
import type { ModelRow } from "./changes.ts";
import type { Decoders } from "./decoders.ts";
import { fetchFile } from "./library.ts";
import { materialsOf, refresh, unloadMaterial } from "./materials.ts";
import { canMerge, isDeformed } from "./merge.ts";

export interface ModelFile extends ModelRow {
  /** As stored. It is never drawn itself: its copies are, and they share its geometry and materials. */
  scene: Group;
  clips: AnimationClip[];
  /** Whether its copies can be drawn as one batch, while they are at rest. */
  canBatch: boolean;
}

function prepare(scene: Group): void {
  scene.updateMatrixWorld(true);
  scene.traverse((object) => {
    // Each change in the number of lights would compile every shader again.
    if (object instanceof Light) object.layers.disableAll();
  });
  for (const primitive of primitivesOf(scene)) {
    primitive.castShadow = primitive.receiveShadow = primitive instanceof Mesh;
    // A clip can carry its vertices far from the bounds of its rest pose.
    primitive.frustumCulled = !isDeformed(primitive);
    // Sorting needs it, and each copy would otherwise skin every vertex to find it.
    if (primitive instanceof SkinnedMesh) primitive.computeBoundingSphere();
    materialsOf(primitive).forEach(refresh);
  }
}

export class ModelReader {
  /** By URL. Their clones share one image, on the GPU too. */
  private readonly images = new Map<string, Promise<Texture>>();

  constructor(private readonly decoders: Decoders) {}

  /** So that a model which has changed does not get its old textures. */
  forgetImages(): void {
    this.images.clear();
  }

  /** A model loads without an image that cannot be read, so `onMissing` hears of each that it lacks. */
  async read(row: ModelRow, onMissing: (image: string) => void): Promise<ModelFile> {
    const response = await fetchFile(row);
    const bytes = await response.arrayBuffer();
    const folder = new URL(".", response.url).href;
    const loader = await this.decoders.loaderFor(bytes);
    loader.register((parser) => this.shareImages(parser, folder, onMissing));
    const { scene, animations } = await loader.parseAsync(bytes, folder);
    prepare(scene);
    return { ...row, scene, clips: animations, canBatch: canMerge(scene) };
  }

  private shareImages(parser: GLTFParser, folder: string, onMissing: (image: string) => void): GLTFLoaderPlugin {
    const load = parser.loadImageSource.bind(parser);
    parser.loadImageSource = async (index, loader) => {
      const uri = (parser.json as { images: { uri?: string }[] }).images[index]?.uri;
      const url = uri === undefined || uri.startsWith("data:") ? undefined : new URL(uri, folder).href;
      const image = this.images.get(url ?? "") ?? load(index, loader);
      if (url) this.images.set(url, image);
      image.catch(() => {
        onMissing(url ?? `its image ${index}`);
      });
      return (await image).clone();
    };
    return { name: "tandem_shared_images" };
  }
}

/** Frees its geometry, materials and textures on the GPU. Drawing it again sends them again. */
export function unloadModelFile({ scene }: ModelFile): void {
  for (const primitive of primitivesOf(scene)) {
    primitive.geometry.dispose();
    materialsOf(primitive).forEach(unloadMaterial);
  }
}
