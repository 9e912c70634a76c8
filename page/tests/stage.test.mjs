import assert from "node:assert/strict";
import { test } from "node:test";
import { Box3, Matrix4, PerspectiveCamera, Vector3 } from "three";
import { Batches } from "../src/draw/batch.ts";
import { LightDrawing, LightPool, MAX_LIGHTS } from "../src/draw/light.ts";
import { boundsOf, pick } from "../src/draw/picking.ts";
import { ShapeDrawing } from "../src/draw/shape.ts";
import { Stage } from "../src/draw/stage.ts";
import { trianglesOf } from "../src/models/vertices.ts";

const SHAPE = { form: "box", size: [1, 1, 1], position: [0, 0, 0], rotation: [0, 0, 0, 1] };
const PAINT = { color: "#ffffff", roughness: 1, metalness: 0, glow: 0, opacity: 1 };
const LIGHT = { position: [0, 0, 0], color: "#ffffff", intensity: 1, range: 5 };

const shape = (id, props, anchor = 0) => ({ op: "draw", id, anchor, kind: "shape", props: { ...SHAPE, ...PAINT, ...props } });
const light = (id, props) => ({ op: "draw", id, anchor: 0, kind: "light", props: { ...LIGHT, ...props } });
const erase = (id) => ({ op: "erase", id });
const verticesOf = (meshes) => meshes.flatMap((mesh) => [...trianglesOf(mesh)].flat());

function setUp() {
  const batches = new Batches();
  const lights = new LightPool();
  const stage = new Stage({ shape: (anchor) => new ShapeDrawing(anchor, batches), light: () => new LightDrawing(lights) });
  const meshes = () => (batches.flush(), batches.root.getObjectsByProperty("isMesh", true));
  return { stage, lights, meshes, batches };
}

test("every form fills its full size, about its anchor's pose", () => {
  for (const form of ["box", "sphere", "capsule", "cylinder", "cone"]) {
    const { stage, meshes } = setUp();
    stage.apply([shape(1, { form, size: [2, 6, 2] }, 1)]);
    stage.pose(Float32Array.of(0, 0, 0, 0, 0, 0, 1, 0, 10, 20, 30, 0, 0, 0, 1, 0));
    const { min, max } = new Box3().setFromPoints(verticesOf(meshes()));
    assert.ok(min.distanceTo(new Vector3(9, 17, 29)) + max.distanceTo(new Vector3(11, 23, 31)) < 1e-4, form);
  }
});

test("shapes of one form are one mesh, which is freed with the last of them", () => {
  const { stage, meshes } = setUp();
  stage.apply([shape(1, {}), shape(2, { size: [3, 2, 1], color: "#ff0000", metalness: 1 })]);
  const [mesh, ...others] = meshes();
  assert.deepEqual([mesh.count, others], [2, []]);
  let isFreed = false;
  mesh.geometry.addEventListener("dispose", () => (isFreed = true));
  stage.apply([erase(1), shape(2, { size: [4, 4, 4] })]);
  assert.equal(isFreed, false);
  stage.apply([erase(2)]);
  assert.deepEqual([isFreed, meshes(), stage.anchor(0)], [true, [], undefined]);
});

test("as a batch grows and shrinks, each shape keeps its place and paint, and stays within the batch's bounds", () => {
  const { stage, meshes } = setUp();
  const alive = new Set();
  for (const keeps of [() => true, (id) => id % 3 === 1, (id) => id % 50 === 7, (id) => id < 90, (id) => id === 80]) {
    // In a scattered order, since 73 and 200 share no factor.
    for (const id of Array.from({ length: 200 }, (_, i) => (i * 73) % 200)) {
      if (keeps(id) === alive.has(id)) continue;
      stage.apply([alive.delete(id) ? erase(id) : (alive.add(id), shape(id, { position: [id, 0, 0], roughness: id }))]);
    }
    const [mesh] = meshes();
    const drawn = Array.from({ length: mesh.count }, (_, row) => [mesh.getMatrixAt(row, new Matrix4()).elements[12], mesh.geometry.attributes.finish.getX(row)]);
    assert.deepEqual(drawn.sort(([a], [b]) => a - b), [...alive].sort((a, b) => a - b).map((id) => [id, id]));
    assert.ok(verticesOf([mesh]).every((vertex) => mesh.boundingSphere.distanceToPoint(vertex) < 1e-4));
    assert.ok(mesh.instanceMatrix.count <= Math.max(8, 4 * alive.size));
  }
});

test("a drawing that changes kind frees what it was", () => {
  const { stage, lights, meshes } = setUp();
  stage.apply([shape(1, { glow: 1 })]);
  assert.equal(meshes().length, 2);
  stage.apply([light(1, {})]);
  assert.deepEqual([meshes().length, lights.declared.size], [0, 1]);
});

test("the nearest lights shine, and the scene's number of lights never changes", () => {
  const { stage, lights } = setUp();
  const shining = () => {
    lights.lend(new Vector3());
    assert.equal(lights.root.children.length, MAX_LIGHTS);
    return lights.root.children.filter(({ intensity }) => intensity > 0).map(({ position }) => position.x);
  };
  stage.apply([60, 10, 50, 20, 40, 30].map((x) => light(x, { position: [x, 0, 0] })));
  assert.deepEqual(shining(), [10, 20, 30, 40]);
  stage.apply([erase(10), erase(20), erase(60), light(30, { intensity: 0 })]);
  assert.deepEqual(shining(), [40, 50]);
});

test("a point on the screen picks the nearest anchor that is drawn there, and a halo takes up no room", () => {
  const { stage, batches, meshes } = setUp();
  stage.apply([shape(1, { position: [0, 0, -9], size: [6, 6, 1] }, 1), shape(2, { position: [0, 0, -4], glow: 2 }, 2)]);
  meshes();
  const drawn = { stage, batches, camera: new PerspectiveCamera(90) };
  assert.deepEqual([0, 0.25, 0.9].map((x) => pick(drawn, x, 0)), [2, 1, undefined]);
  assert.deepEqual(boundsOf(drawn, 2), new Box3(new Vector3(-0.5, -0.5, -4.5), new Vector3(0.5, 0.5, -3.5)));
});
