// What the stage in src/scene/stage.h hands over. The props are the drawings of draw.h, effects.h, camera.h and controls.h.
import type { Object3D, QuaternionTuple, Vector3Tuple, Vector4Tuple } from "three";

/** Floats for each anchor: a position, a rotation and one unused. */
export const POSE_FLOATS = 8;

export type Form = "box" | "sphere" | "capsule" | "cylinder" | "cone";
export type Corner = "topLeft" | "topRight" | "bottomLeft" | "bottomRight" | "topCenter" | "bottomCenter";

export interface Paint {
  color: string;
  roughness: number;
  metalness: number;
  glow: number;
  opacity: number;
}

export interface ShapeProps extends Paint {
  form: Form;
  size: Vector3Tuple;
  position: Vector3Tuple;
  rotation: QuaternionTuple;
}

export interface LightProps {
  position: Vector3Tuple;
  color: string;
  intensity: number;
  range: number;
}

export interface GltfProps {
  model: string;
  position: Vector3Tuple;
  rotation: QuaternionTuple;
  scale: number;
  clip: string;
  speed: number;
  loop: boolean;
}

export interface GltfPartProps extends Paint {
  path: string;
  position: Vector3Tuple;
  rotation: QuaternionTuple;
  hidden: boolean;
  painted: boolean;
}

export interface TextProps {
  text: string;
  position: Vector3Tuple;
  color: string;
}

export interface PromptProps {
  text: string;
  action: string;
  position: Vector3Tuple;
}

export interface BarProps {
  fill: number;
  position: Vector3Tuple;
  color: string;
}

export interface HudProps {
  label: string;
  value: string;
  color: string;
  corner: Corner;
  fill: number;
}

export interface ButtonProps {
  text: string;
  action: string;
  value: number;
  enabled: boolean;
  color: string;
  corner: Corner;
}

export interface BannerProps {
  title: string;
  text: string;
  color: string;
  seconds: number;
}

export interface DialogueBoxProps {
  speaker: string;
  text: string;
  choices: string[];
  turn: number;
}

export interface BubbleProps {
  text: string;
  speaker: string;
  position: Vector3Tuple;
  below: boolean;
}

export interface SpriteProps {
  image: string;
  frame: number;
  frames: number;
  fps: number;
  loop: boolean;
  region: Vector4Tuple;
  position: Vector3Tuple;
  height: number;
  width: number;
  pivotX: number;
  pivotY: number;
  angle: number;
  flipX: boolean;
  flipY: boolean;
  flipDiagonal: boolean;
  color: string;
  opacity: number;
  layer: number;
  facing: "camera" | "upright" | "entity";
}

export interface ParticlesProps {
  count: number;
  seconds: number;
  position: Vector3Tuple;
  area: Vector3Tuple;
  velocity: Vector3Tuple;
  spread: number;
  gravity: number;
  size: number;
  endSize: number;
  color: string;
  endColor: string;
  opacity: number;
  glow: boolean;
  image: string;
  frame: number;
  layer: number;
}

export interface SoundProps {
  sound: string;
  volume: number;
  pitch: number;
  pitchSpread: number;
  position: Vector3Tuple;
  range: number;
}

export interface FollowCameraProps {
  distance: number;
  height: number;
  shoulder: number;
  pitch: number;
  yaw: number;
  fieldOfView: number;
  look: "drag" | "locked" | "fixed";
  avoidsWalls: boolean;
  followsPlayer: boolean;
}

export interface SideCameraProps {
  height: number;
  width: number;
  offset: Vector3Tuple;
  min: Vector3Tuple;
  max: Vector3Tuple;
  followsPlayer: boolean;
}

export interface SkyProps {
  zenith: string;
  middle: string;
  horizon: string;
  sunlight: string;
  skylight: string;
  groundlight: string;
  toSun: Vector3Tuple;
  clouds: number;
  stars: number;
  fogStart: number;
  fogEnd: number;
}

export interface BackdropProps {
  image: string;
  height: number;
  position: Vector3Tuple;
  parallax: number;
  drift: number;
  repeatX: boolean;
  repeatY: boolean;
  color: string;
  opacity: number;
  layer: number;
}

export interface BindingProps {
  action: string;
  keys: string;
  value: number;
  label: string;
}

/** td_shown_slot, of plugins/inventory.h. */
export interface SlotProps {
  worn: string;
  item: string;
  count: number;
  locked: boolean;
  title: string;
  description: string;
  image: string;
  frame: number;
  color: string;
  fits: string;
  usable: boolean;
  wait: number;
}

export interface BagProps {
  slots: SlotProps[];
  notice: string;
  noticed: number;
}

/** Of an event that the page sends. A choice of an enum goes by its name. */
export type EventFields = Record<string, number | boolean | string>;

/** A trait of the game's own. */
export interface CustomProps {
  name: string;
  fields: Record<string, unknown>;
}

export interface PropsByKind {
  shape: ShapeProps;
  light: LightProps;
  gltf: GltfProps;
  gltfPart: GltfPartProps;
  sprite: SpriteProps;
  text: TextProps;
  bubble: BubbleProps;
  dialogueBox: DialogueBoxProps;
  prompt: PromptProps;
  bar: BarProps;
  hud: HudProps;
  button: ButtonProps;
  banner: BannerProps;
  particles: ParticlesProps;
  sound: SoundProps;
  followCamera: FollowCameraProps;
  sideCamera: SideCameraProps;
  sky: SkyProps;
  backdrop: BackdropProps;
  binding: BindingProps;
  bagPanel: BagProps;
  custom: CustomProps;
}

export type Kind = keyof PropsByKind;
export type EffectKind = "particles" | "sound" | "custom";

export interface Draw<K extends Kind = Kind> {
  op: "draw";
  id: number;
  anchor: number;
  kind: K;
  props: PropsByKind[K];
}

/** Something that happens once, in the frame `at`. */
export interface Effect<K extends EffectKind = EffectKind> {
  op: "play";
  at: { position: Vector3Tuple; rotation: QuaternionTuple };
  kind: K;
  props: PropsByKind[K];
}

export type Change = Draw | Effect | { op: "erase"; id: number };

/** One of the game's files. */
export interface FileRow {
  name: string;
  url: string;
}

export interface ModelRow extends FileRow {
  /** Metres by which to raise it, so that its lowest vertex is at y = 0. */
  lift: number;
}

/** td_media. */
export const MEDIA = { image: 1, sound: 2, script: 3 };

/** An image, a sound or the script. Lengths are in pixels, and a frame's of 0 is the whole image's. */
export interface MediumRow extends FileRow {
  kind: number;
  bytes: number;
  frameWidth: number;
  frameHeight: number;
  margin: number;
  spacing: number;
  smooth: boolean;
}

/** What stands on the page for one drawing. */
export interface Drawing<Props> {
  /** The stage hangs it on the drawing's anchor. */
  readonly object?: Object3D;
  update(props: Props): void;
  /** Called each frame once all is posed and the camera has moved, with the time since the last. */
  animate?(seconds: number): void;
  /** Frees what it holds. Any object of its has left the scene. */
  dispose?(): void;
}
