// The one glTF loader. The page draws with it and `tandem measure` measures with it, so they cannot differ.
import type { LoadingManager } from "three";
import type { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import type { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";

export interface LoaderParts {
  manager?: LoadingManager;
  draco?: DRACOLoader;
  ktx2?: KTX2Loader;
  meshopt?: Parameters<GLTFLoader["setMeshoptDecoder"]>[0];
}

/** A VRM file is whole as plain glTF, whatever it says. */
export const VRM_EXTENSION = /^VRM($|C_)/;

/** Left alone, three.js only warns, and draws something other than what the file means. */
function refuseUnknownExtensions(parser: GLTFParser): GLTFLoaderPlugin {
  return {
    name: "tandem_required_extensions",
    beforeRoot() {
      const { extensionsRequired = [] } = parser.json as { extensionsRequired?: string[] };
      const unknown = extensionsRequired.find((name) => !parser.extensions[name] && !VRM_EXTENSION.test(name));
      return unknown === undefined ? null : Promise.reject(new Error(`it requires the extension ${unknown}, which is not supported`));
    },
  };
}

export function createModelLoader({ manager, draco, ktx2, meshopt }: LoaderParts): GLTFLoader {
  const loader = new GLTFLoader(manager).register(refuseUnknownExtensions);
  if (draco) loader.setDRACOLoader(draco);
  if (ktx2) loader.setKTX2Loader(ktx2);
  if (meshopt) loader.setMeshoptDecoder(meshopt);
  return loader;
}
