// Runs three's Draco decoder under Node, which lacks two things that it takes from a browser.
import { resolveObjectURL } from "node:buffer";
import { Worker as Thread } from "node:worker_threads";
import wasm from "three/examples/jsm/libs/draco/gltf/draco_decoder.wasm?url&inline";
import js from "three/examples/jsm/libs/draco/gltf/draco_wasm_wrapper.js?url&inline";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";

const WORKER_SCOPE = `
  const { parentPort } = require("node:worker_threads");
  globalThis.self = globalThis;
  self.postMessage = (data, transfer) => parentPort.postMessage(data, transfer);
  parentPort.on("message", (data) => self.onmessage({ data }));
  console.error = () => {};
`;

class WebWorker {
  onmessage?: (event: { data: unknown }) => void;
  private readonly thread: Promise<Thread>;

  constructor(url: string) {
    this.thread = Promise.resolve(resolveObjectURL(url)?.text()).then((source = "") =>
      new Thread(WORKER_SCOPE + source, { eval: true }).on("message", (data: unknown) => this.onmessage?.({ data })),
    );
  }

  postMessage(data: unknown, transfer?: ArrayBuffer[]): void {
    void this.thread.then((thread) => {
      thread.postMessage(data, transfer);
    });
  }

  terminate(): void {
    void this.thread.then((thread) => thread.terminate());
  }
}

/** The decoder starts with the first file that needs it, and keeps the process alive until it is disposed of. */
export function createDracoLoader(): DRACOLoader {
  Object.assign(globalThis, { Worker: WebWorker, ProgressEvent: Event });
  return new DRACOLoader().setDecoderPath({ js, wasm }).setWorkerLimit(1);
}
