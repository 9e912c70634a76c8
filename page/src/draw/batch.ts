// Drawing many copies of something in one call for each of its meshes.
import { Box3, type BufferGeometry, Group, InstancedBufferAttribute, InstancedMesh, type Material, Matrix4, Sphere } from "three";
import type { Anchor } from "./anchor.ts";
import { type Lease, Shared } from "./shared.ts";

const LEAST_CAPACITY = 8;
const MATRIX_FLOATS = 16;

export interface Piece {
  geometry: BufferGeometry;
  material: Material;
}

/** What a batch draws. The batch disposes of the geometries when it goes, and leaves the materials. */
export interface Pattern {
  pieces: Piece[];
  castsShadow: boolean;
  /** Even out of view: its shader places its vertices, or must be compiled before it is needed. */
  isAlwaysDrawn?: boolean;
  /** Among what is transparent, a higher one is drawn later. */
  order?: number;
  /** The size of each attribute that an instance has besides its matrix. */
  attributes?: Record<string, number>;
}

const matrix = new Matrix4();
const sphere = new Sphere();
const box = new Box3();

/** Its instances fill the first rows of its columns, in no order. */
class Batch {
  readonly root = new Group();
  readonly meshes: InstancedMesh[];
  readonly instances: Instance[] = [];
  private readonly sizes: Record<string, number>;
  private readonly columns = new Map<string, InstancedBufferAttribute>();
  /** Of one instance in its own frame, and of them all in the world. */
  private readonly ownBounds = new Sphere();
  private readonly bounds = new Sphere();
  private capacity = 0;
  private hasChanged = false;

  constructor({ pieces, castsShadow, isAlwaysDrawn, order = 0, attributes }: Pattern) {
    this.sizes = { matrix: MATRIX_FLOATS, ...attributes };
    this.meshes = pieces.map(({ geometry, material }) => new InstancedMesh(geometry, material, 0));
    for (const mesh of this.meshes) {
      mesh.frustumCulled = !isAlwaysDrawn;
      mesh.renderOrder = order;
      mesh.geometry.computeBoundingSphere();
      this.ownBounds.union(mesh.geometry.boundingSphere ?? this.ownBounds);
      this.root.add(Object.assign(mesh, { castShadow: castsShadow, receiveShadow: true, boundingSphere: this.bounds }));
    }
  }

  add(instance: Instance): void {
    if (this.instances.length === this.capacity) this.resize(Math.max(LEAST_CAPACITY, 2 * this.capacity));
    instance.row = this.instances.push(instance) - 1;
  }

  remove({ row }: Instance): void {
    const last = this.instances.pop();
    if (last && last.row !== row) {
      for (const column of this.columns.values()) column.copyAt(row, column, last.row);
      this.instances[row] = last;
      last.row = row;
    }
    if (this.capacity > LEAST_CAPACITY && this.instances.length < this.capacity / 4) this.resize(this.capacity / 2);
    this.hasChanged = true;
  }

  write(row: number, name: string, values: ArrayLike<number>): void {
    this.columns.get(name)?.array.set(values, row * values.length);
    this.hasChanged = true;
  }

  flush(): void {
    if (!this.hasChanged) return;
    this.hasChanged = false;
    for (const column of this.columns.values()) column.needsUpdate = true;
    for (const mesh of this.meshes) mesh.count = this.instances.length;
    if (this.meshes[0]?.frustumCulled) this.fitBounds();
  }

  /** Frees its buffers on the GPU. Drawing it again sends them again. */
  unload(): void {
    for (const mesh of this.meshes) {
      mesh.dispose();
      mesh.geometry.dispose();
    }
  }

  private fitBounds(): void {
    const matrices = this.columns.get("matrix")?.array ?? [];
    let radius = 0;
    box.makeEmpty();
    for (let row = 0; row < this.instances.length; row++) {
      sphere.copy(this.ownBounds).applyMatrix4(matrix.fromArray(matrices, row * MATRIX_FLOATS));
      box.expandByPoint(sphere.center);
      radius = Math.max(radius, sphere.radius);
    }
    box.getBoundingSphere(this.bounds).radius += radius;
  }

  /** A buffer on the GPU cannot change its size. */
  private resize(capacity: number): void {
    this.unload();
    this.capacity = capacity;
    for (const [name, size] of Object.entries(this.sizes)) {
      const column = new InstancedBufferAttribute(new Float32Array(capacity * size), size);
      column.array.set(this.columns.get(name)?.array.subarray(0, this.instances.length * size) ?? []);
      this.columns.set(name, column);
      for (const mesh of this.meshes) {
        if (name === "matrix") mesh.instanceMatrix = column;
        else mesh.geometry.setAttribute(name, column);
      }
    }
  }
}

/** One copy in a batch, which follows an anchor. */
export class Instance {
  /** Kept by its batch. */
  row = 0;
  /** Where its shader draws it, about its place and along the world's axes, if that is not where its geometry is. */
  extent?: Box3;
  private readonly offset = new Matrix4();

  constructor(
    private readonly batch: Lease<Batch>,
    readonly anchor: Anchor,
  ) {
    batch.value.add(this);
    anchor.followers.add(this);
  }

  get key(): string {
    return this.batch.key;
  }

  /** `offset` is in the anchor's frame. It must not mirror, which would turn the faces inward. */
  place(offset: Matrix4): void {
    this.offset.copy(offset);
    this.follow();
  }

  follow(): void {
    this.set("matrix", matrix.multiplyMatrices(this.anchor.matrix, this.offset).elements);
  }

  set(attribute: string, values: ArrayLike<number>): void {
    this.batch.value.write(this.row, attribute, values);
  }

  dispose(): void {
    this.anchor.followers.delete(this);
    this.batch.value.remove(this);
    this.batch.release();
  }
}

/** Batches by key. Each comes with its first instance and goes with its last. */
export class Batches {
  readonly root = new Group();
  private readonly batches = new Shared<Batch>((batch) => {
    batch.root.removeFromParent();
    batch.unload();
  });

  createInstance(anchor: Anchor, key: string, pattern: () => Pattern): Instance {
    const createBatch = (): Batch => {
      const batch = new Batch(pattern());
      batch.root.name = key;
      this.root.add(batch.root);
      return batch;
    };
    return new Instance(this.batches.lease(key, createBatch), anchor);
  }

  all(): Iterable<Batch> {
    return this.batches.values();
  }

  /** Call it before each frame, once all is in place. */
  flush(): void {
    for (const batch of this.batches.values()) batch.flush();
  }
}
