import assert from "node:assert/strict";
import { test } from "node:test";
import { BoxGeometry, Euler, Group, InstancedMesh, Matrix4, Mesh, Object3D, PlaneGeometry, Triangle, Vector3 } from "three";
import { ConvexHull } from "three/addons/math/ConvexHull.js";
import { PartMover, partsOf } from "../src/models/parts.ts";
import { hullOf } from "../tools/hull.ts";
import { checkImage } from "../tools/images.ts";
import { measure } from "../tools/measurement.ts";

function seeded(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** The geometry's vertices, turned at random and rounded as a file rounds them. */
function turned(geometry, random) {
  geometry.applyMatrix4(new Matrix4().makeRotationFromEuler(new Euler(random() * 6, random() * 6, random() * 6)));
  const { position } = geometry.attributes;
  return Array.from({ length: position.count }, (_, i) => new Vector3().fromBufferAttribute(position, i));
}

function named(name, ...children) {
  const node = new Object3D();
  node.userData.name = name;
  return children.length ? node.add(...children) : node;
}

test("a hull keeps only corners, however its faces are divided and turned", () => {
  const random = seeded(1);
  for (let i = 0; i < 30; i++) {
    assert.equal(hullOf(turned(new BoxGeometry(1 + 9 * random(), 2, 3, 5, 4, 3), random)).length, 8);
    assert.equal(hullOf(turned(new PlaneGeometry(1 + 9 * random(), 2, 5, 4), random)).length, 8);
  }
});

test("a hull holds every point", () => {
  const random = seeded(2);
  for (let i = 0; i < 20; i++) {
    const coordinate = i % 2 ? random : () => Math.floor(random() * 6) / 5;
    const points = Array.from({ length: 200 }, () => new Vector3(coordinate(), coordinate(), coordinate()));
    const { faces } = new ConvexHull().setFromPoints(hullOf(points));
    assert.ok(faces.every((face) => points.every((point) => face.distanceToPoint(point) < 1e-4)));
  }
});

test("a line and a point get a solid a millimetre thick", () => {
  const rounded = (points) => hullOf(points).map((point) => point.toArray().map((value) => Math.abs(value).toFixed(4)).join());
  assert.deepEqual(rounded([new Vector3()]), Array(8).fill("0.0005,0.0005,0.0005"));
  assert.deepEqual(rounded([-2, 0.5, 2].map((y) => new Vector3(0, y, 0))), Array(8).fill("0.0005,2.0000,0.0005"));
});

test("a mesh is welded and lifted, and faces outward under a negative scale", () => {
  const mirror = new Matrix4().makeScale(-1, 1, 1);
  const instanced = new InstancedMesh(new BoxGeometry(), undefined, 1);
  instanced.setMatrixAt(0, mirror);
  const mirrored = new Mesh(new BoxGeometry());
  mirrored.applyMatrix4(mirror);
  for (const object of [new Mesh(new BoxGeometry()), mirrored, instanced]) {
    const { vertices, corners } = measure(new Group().add(object), true).mesh;
    assert.deepEqual([vertices.length, corners.length], [8, 36]);
    for (let i = 0; i < corners.length; i += 3) {
      const face = new Triangle().setFromPointsAndIndices(vertices, ...corners.slice(i, i + 3));
      assert.equal(face.getNormal(new Vector3()).dot(face.a.clone().sub(new Vector3(0, 0.5, 0))), 0.5);
    }
  }
});

test("a part's path skips unnamed nodes and tells twins apart, in a clone too", () => {
  const scene = new Group().add(named("car", named(undefined, named("wheel", named("cap")), named("wheel", named("cap"))), named("a/b")));
  const paths = ["car", "car/a_b", "car/wheel", "car/wheel#2", "car/wheel/cap", "car/wheel#2/cap"];
  assert.deepEqual([...partsOf(scene.clone()).keys()], paths);
});

test("a part moves by metres in its own frame, whatever its scale, until it is released", () => {
  const scene = new Group().add(named("arm", named("hand")));
  scene.children[0].scale.setScalar(0.01);
  partsOf(scene).get("arm/hand").rotateY(Math.PI / 2);
  const hand = partsOf(scene.clone()).get("arm/hand");
  const mover = new PartMover(hand, partsOf(scene).get("arm/hand"));
  mover.move([0, 0, -2], [0, 0, 0, 1]);
  assert.ok(hand.getWorldPosition(new Vector3()).distanceTo(new Vector3(-2, 0, 0)) < 1e-9);
  mover.release();
  assert.equal(hand.getWorldPosition(new Vector3()).length(), 0);
});

test("an image of each kind is refused once it is cut short", () => {
  const ktx2 = Buffer.alloc(120);
  ktx2.write("\xabKTX 20", "latin1");
  ktx2.writeBigUInt64LE(104n, 80);
  ktx2.writeBigUInt64LE(16n, 88);
  const others = ["\xff\xd8 \xff\xda thumbnail \xff\xd9 \xff\xda scan \xff\xd9", "RIFF\x08\0\0\0WEBPdata", "\0\0\0\x0cftypavif\0\0\0\x0cmdatdata"];
  for (const image of [ktx2, ...others.map((text) => Buffer.from(text, "latin1"))]) {
    checkImage(image, "whole");
    assert.throws(() => checkImage(image.subarray(0, -1), "cut"), /'cut' is cut short$/);
  }
});
