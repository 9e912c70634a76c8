// A model's named nodes: the paths by which a game knows them, where they rest, and moving one.
import { Matrix4, type Object3D, Quaternion, type QuaternionTuple, Vector3, type Vector3Tuple } from "three";

/** Every page downloads the paths, so nodes past these limits are drawn but cannot be named. */
const MAX_PARTS = 4096;
const MAX_PATH_LENGTH = 1024;

const UNIT_SCALE = new Vector3(1, 1, 1);

/** As the file has it: three.js takes spaces and dots out of `name`. */
function authoredName(node: Object3D): string | undefined {
  const name: unknown = node.userData.name;
  return typeof name === "string" && name !== "" ? name.replace(/[/\0]/g, "_") : undefined;
}

/**
 * The named nodes under a loaded scene or a clone of one, each after those above it. A path joins the names on the
 * way down with "/". Twins are told apart as "wheel" and "wheel#2".
 */
export function partsOf(root: Object3D): Map<string, Object3D> {
  const parts = new Map<string, Object3D>();
  const queue = root.children.map((node) => ({ node, prefix: "" }));
  for (const { node, prefix } of queue) {
    const name = authoredName(node);
    let path = prefix + (name ?? "");
    if (parts.size === MAX_PARTS) break;
    if (path.length > MAX_PATH_LENGTH) continue;
    if (name !== undefined) {
      for (let twin = 2; parts.has(path); twin++) path = `${prefix}${name}#${twin}`;
      parts.set(path, node);
    }
    for (const child of node.children) queue.push({ node: child, prefix: name === undefined ? prefix : `${path}/` });
  }
  return parts;
}

/** A node's frame within its model, without its scale. Its world matrix must be up to date. */
export function restOf(node: Object3D): { position: Vector3; rotation: Quaternion } {
  const rest = { position: new Vector3(), rotation: new Quaternion() };
  if (node.matrixWorld.determinant() !== 0) node.matrixWorld.decompose(rest.position, rest.rotation, new Vector3());
  rest.position.setFromMatrixPosition(node.matrixWorld);
  rest.rotation.normalize();
  return rest;
}

/** Moves a node of one instance from where its file and its clip have it, in metres in its own frame. */
export class PartMover {
  /** What the node's frame leaves out, so that a move is neither stretched nor mirrored. */
  private readonly scale = new Matrix4();
  private readonly offset = new Matrix4();

  /** `atRest` is the same node in the scene as it was loaded. */
  constructor(
    private readonly node: Object3D,
    atRest: Object3D,
  ) {
    atRest.updateWorldMatrix(true, false);
    const { position, rotation } = restOf(atRest);
    if (atRest.matrixWorld.determinant() !== 0) this.scale.compose(position, rotation, UNIT_SCALE).invert().multiply(atRest.matrixWorld);
    const { updateMatrix } = Object.getPrototypeOf(node) as { updateMatrix: (this: Object3D) => void };
    node.updateMatrix = () => {
      updateMatrix.call(node);
      node.matrix.multiply(this.offset);
    };
  }

  move(position: Vector3Tuple, rotation: QuaternionTuple): void {
    this.offset.compose(new Vector3(...position), new Quaternion(...rotation), UNIT_SCALE);
    this.offset.multiply(this.scale).premultiply(this.scale.clone().invert());
    this.node.updateMatrix();
  }

  release(): void {
    Reflect.deleteProperty(this.node, "updateMatrix");
    this.node.updateMatrix();
  }
}
