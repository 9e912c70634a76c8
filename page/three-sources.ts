// A Vite plugin that bundles three.js from its sources. A chunk holds whole modules and three.js ships as two, so what
// only a decoder or a game's script needs would otherwise be in every player's first download.
import type { Plugin } from "vite";

export function threeSources(): Plugin {
  return {
    name: "three-sources",
    config: () => ({ resolve: { alias: [{ find: /^three$/, replacement: "three/src/Three.js" }] } }),
    // Its shaders are strings, which no minifier touches.
    transform: {
      filter: { id: /three\/src\/.*\.glsl\.js$/ },
      handler: (code) => code.replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, "").replace(/\s*\n\s*/g, "\n"),
    },
  };
}
