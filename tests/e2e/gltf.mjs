// Small glTF files, made to order.

export function boxCorners(min, max) {
  return [0, 1, 2, 3, 4, 5, 6, 7].map((i) => [0, 1, 2].map((axis) => (i & (1 << axis) ? max : min)[axis]));
}

/** Counter-clockwise from outside, over `boxCorners`. */
const BOX_FACES = [0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6];

const TYPES = { 1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4" };

export class Model {
  json = { asset: { version: "2.0" }, scenes: [{ nodes: [] }], nodes: [], meshes: [], accessors: [], bufferViews: [] };
  bytes = Buffer.alloc(0);

  /** Stores rows of numbers, and returns their accessor. */
  store(rows, Type = Float32Array) {
    const data = Buffer.from(Type.from(rows.flat()).buffer);
    const bufferView = this.json.bufferViews.push({ buffer: 0, byteOffset: this.bytes.length, byteLength: data.length }) - 1;
    this.bytes = Buffer.concat([this.bytes, data, Buffer.alloc(-data.length & 3)]);
    const componentType = Type === Float32Array ? 5126 : 5123;
    return this.json.accessors.push({ bufferView, componentType, count: rows.length, type: TYPES[[rows[0]].flat().length] }) - 1;
  }

  mesh(positions, { indices, attributes, weights, ...primitive } = {}) {
    const stored = { attributes: { POSITION: this.store(positions), ...attributes }, indices: indices && this.store(indices, Uint16Array) };
    return this.json.meshes.push({ primitives: [{ ...stored, ...primitive }], weights }) - 1;
  }

  box(min = [-1, -1, -1], max = [1, 1, 1], more = {}) {
    return this.mesh(boxCorners(min, max), { indices: BOX_FACES, ...more });
  }

  /** A node that is not in the scene until it is some node's child. */
  node(node) {
    return this.json.nodes.push(node) - 1;
  }

  /** Puts a node in the scene. */
  add(node) {
    this.json.scenes[0].nodes.push(this.node(node));
    return this;
  }

  /** Its JSON. The buffer is inside, unless it is given a `uri`. */
  gltf({ uri = `data:application/octet-stream;base64,${this.bytes.toString("base64")}`, ...more } = {}) {
    return { ...this.json, buffers: [{ uri, byteLength: this.bytes.length }], ...more };
  }

  glb(more = {}) {
    const text = Buffer.from(JSON.stringify({ ...this.json, buffers: [{ byteLength: this.bytes.length }], ...more }));
    const json = Buffer.concat([text, Buffer.alloc(-text.length & 3, " ")]);
    const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
    const body = Buffer.concat([words(json.length), Buffer.from("JSON"), json, words(this.bytes.length), Buffer.from("BIN\0"), this.bytes]);
    return Buffer.concat([Buffer.from("glTF"), words(2, 12 + body.length), body]);
  }
}

export function boxModel(min, max) {
  const model = new Model();
  return model.add({ mesh: model.box(min, max) });
}
