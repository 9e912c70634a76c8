// A VRM file's toon materials. Its rig is drawn as plain glTF has it, since that is what was measured.
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import type { GLTFLoaderPlugin, GLTFParser } from "three/addons/loaders/GLTFLoader.js";

export function vrmMaterials(parser: GLTFParser): GLTFLoaderPlugin {
  const plugin = new VRMLoaderPlugin(parser);
  // The rest of this stage makes an avatar, which is bound to one copy of the bones.
  plugin.afterRoot = (gltf) => plugin.mtoonMaterialPlugin.afterRoot(gltf);
  return plugin;
}
