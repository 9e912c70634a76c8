// The dev socket, at /dev or /dev/ROOM under `tandem dev`: JSON text both ways, and one binary message, the still.
// src/dev is the other side. On connecting a page gets `build`, then `game` and `clock` once a room runs.

/** As in the dump: "4", then "4v2" for the next entity at that index. The root is "0". Reloads keep ids. */
export type EntityId = string;

export type Vec3 = [x: number, y: number, z: number];
export type Quat = [x: number, y: number, z: number, w: number];

/**
 * A field's value as in the dump. A colour is "#rrggbb", an enum its choice's name, an entity its id or null,
 * and a vector, a quaternion, an array and a list are arrays. A number that is not finite is null. DevLink
 * reads a whole number past 2^53 as a string of digits, and an edit may give any 64-bit one so.
 */
export type Value = boolean | number | string | null | Value[] | Fields;
export interface Fields {
  [field: string]: Value;
}

// ---- The game

export interface FieldInfo {
  name: string;
  kind: "bool" | "int" | "uint" | "f32" | "f64" | "enum" | "color" | "string" | "vec3" | "quat" | "entity" | "record";
  /** An array has exactly `capacity` items, and a list at most that many. */
  arity: "one" | "array" | "list";
  capacity: number;
  default: Value;
  /** Of an int or a uint. */
  bits?: number;
  /** Holds each number of the field. A step of 0 means any. */
  range?: { minimum: number; maximum: number; step: number };
  precision?: number;
  choices?: string[];
  /** A record's. */
  fields?: FieldInfo[];
  isClientWritable: boolean;
  /** The string names one of the game's models. */
  isModel: boolean;
  /** Or one of its images, or of its sounds. */
  media?: "image" | "sound";
}

export interface TraitInfo {
  name: string;
  /** The name of its C struct. */
  type: string;
  /** "src/lamp.h:7" */
  source: string;
  /** The first plugin that listed it, if one did. */
  plugin?: string;
  role: "trait" | "input" | "event";
  reach: "everyone" | "owner" | "server" | "local" | "predicted";
  isSaved: boolean;
  fields: FieldInfo[];
}

export type Side = "server" | "both" | "client";

export interface BehaviourInfo {
  name: string;
  description: string;
  trait: string;
  trust: Side;
  callbacks: string[];
  source: string;
}

export interface SystemInfo {
  name: string;
  phase: "input" | "motion" | "rules" | "physics";
  side: Side;
  source: string;
}

export interface PluginInfo {
  name: string;
  description: string;
  isEngine: boolean;
  source: string;
  /** The trait, on the root, that holds its options. */
  options?: string;
  behaviours: BehaviourInfo[];
  systems: SystemInfo[];
}

/** Sent again after each reload. */
export interface GameMessage {
  type: "game";
  name: string;
  plugins: PluginInfo[];
  traits: TraitInfo[];
  scenes: string[];
  prefabs: string[];
  models: string[];
}

// ---- Always sent

export interface BuildMessage {
  type: "build";
  /** While it is building or has failed, the last good build runs on. */
  state: "building" | "failed" | "ready";
  /** What the compiler and the loader said, as plain text: errors, or the warnings of a good build. */
  output: string;
  /**
   * Counts the builds that have run. It is 0, and there is no room, until the game first builds.
   */
  edition: number;
  /** Names what game.wasm now holds. It stays the same when only scenes or assets changed. */
  module: string;
  /** From noticing the save to running its code, for the last reload. */
  milliseconds: number;
}

/** At once when a request changes it, and a few times a second while the room runs. */
export interface ClockMessage {
  type: "clock";
  isPaused: boolean;
  /** The timeline reaches from `first` to `present`. A reload starts a new one. */
  first: number;
  present: number;
  /** The step that stills, entities, values and colliders describe. Before `present` only while paused. */
  shown: number;
  /** The scene that is mounted in the present. */
  scene: string;
}

/** An error that a step reported, or a warning. A repeat is left out. */
export interface NoticeMessage {
  type: "notice";
  level: "warning" | "error";
  step: number;
  text: string;
}

// ---- Sent to those who subscribe: at once, and then whenever they change

export type Topic = "entities" | "timings" | "traffic" | "colliders" | "stills";

export interface EntityRow {
  id: EntityId;
  /** If the scene declared it. */
  place?: string;
  parent?: EntityId;
  /** The prefab that it was spawned from. */
  prefab?: string;
  /** The player whose seat it is, if it has the trait "player", or else who controls it. */
  player?: number;
  traits: string[];
}

/** Every entity of the room, the root first. */
export interface EntitiesMessage {
  type: "entities";
  entities: EntityRow[];
}

/** The watched entity, with its server-only traits. `traits` is null if it is not alive. */
export interface ValuesMessage {
  type: "values";
  entity: EntityId;
  traits: Record<string, Fields> | null;
}

/** The room's time for each step, in microseconds, over the last second that it ran. */
export interface TimingsMessage {
  type: "timings";
  /** In the order that they run: "commands", each "plugin.system" that a room runs, and "scene". */
  stages: { name: string; mean: number; worst: number }[];
}

/** What the room sent to all its players together, over the last second that it ran. */
export interface TrafficMessage {
  type: "traffic";
  players: number;
  /** The traits that took any. */
  traits: { name: string; bytesPerSecond: number }[];
}

export interface ColliderRow {
  entity: EntityId;
  /** A walker is a capsule. A hull or a mesh has the outline of its `model`. */
  shape: "box" | "sphere" | "capsule" | "cylinder" | "hull" | "mesh";
  kind: "fixed" | "kinematic" | "dynamic" | "walker";
  isSensor: boolean;
  /** The full size of a primitive, which is centred on `position`. */
  size: Vec3;
  position: Vec3;
  rotation: Quat;
  model?: string;
}

/** Every enabled collider and every walker, up to 20 times a second. */
export interface CollidersMessage {
  type: "colliders";
  colliders: ColliderRow[];
}

/** Comes before the first `colliders`, and again after a reload. Points are x, y, z in the entity's frame. */
export interface OutlinesMessage {
  type: "outlines";
  models: Record<string, { hull: number[]; vertices: number[]; triangles: number[] }>;
}

// The topic "stills" is binary. While the room is paused, each message is the shown step, for the module to draw.

// ---- Requests. One with an `id` is answered by `done`, after what it has changed; any that is refused, by `refused`.

export type Request =
  /** Replaces this page's topics. */
  | { type: "subscribe"; topics: Topic[] }
  | { type: "watch"; entity: EntityId | null }
  /**
   * Sets some fields of a trait, which it adds if need be, as a recorded command. While the room is paused the shown
   * values have it at once. It is refused while a past step is shown.
   */
  | { type: "edit"; entity: EntityId; trait: string; fields: Fields }
  /** Gives the entity the behaviour's trait alone, with its defaults. */
  | { type: "add"; entity: EntityId; behaviour: string }
  | { type: "remove"; entity: EntityId; trait: string }
  /** Delays a player's messages each way by up to 2,000 ms, and loses up to 90 percent of them. Player 0 is everyone. */
  | { type: "line"; player: number; latency: number; loss: number }
  | { type: "pause" }
  /** Pauses, and shows the next step: of the timeline, or else a new one. */
  | { type: "step" }
  /** Pauses, and shows a step, which is held to the timeline. */
  | { type: "seek"; step: number }
  /** Runs on from the present. */
  | { type: "resume" }
  /** Makes the shown step the present, and forgets those after it. The room stays paused. */
  | { type: "rewind" }
  /** Loads a scene afresh, by default the current one. Players stay. */
  | { type: "load"; scene?: string };

export interface DoneMessage {
  type: "done";
  id: number;
}

export interface RefusedMessage {
  type: "refused";
  id?: number;
  message: string;
}

export type Message =
  | GameMessage
  | BuildMessage
  | ClockMessage
  | NoticeMessage
  | EntitiesMessage
  | ValuesMessage
  | TimingsMessage
  | TrafficMessage
  | CollidersMessage
  | OutlinesMessage
  | DoneMessage
  | RefusedMessage;
