// A trait of the game's own, drawn by the function of that name in the game's script. docs/scripts.md describes both.
import { type Matrix4, Object3D, Vector3 } from "three";
import { CSS2DObject } from "three/addons/renderers/CSS2DRenderer.js";
import { createElement, element } from "../dom.ts";
import { primitivesOf } from "../models/vertices.ts";
import { messageOf } from "../overlay.ts";
import type { CustomProps, Drawing, EventFields, MediumRow } from "./changes.ts";
import { fetchFile, Hold, type Library } from "./library.ts";
import { materialsOf, unloadMaterial } from "./materials.ts";

type Fields = CustomProps["fields"];

/** What a script's function returns. All of it is optional. */
interface Made {
  object?: Object3D;
  element?: HTMLElement;
  panel?: HTMLElement;
  update?(fields: Fields): void;
  animate?(seconds: number): void;
  dispose?(): void;
}

export interface Script {
  functions: Record<string, unknown>;
  three: unknown;
}

/** What the page lends to each of a script's functions. */
export interface ScriptTools {
  /** Sets actions for one step. Calls queue up, so none is lost. */
  act(values: Record<string, number | boolean>): void;
  /** Sends the room one of the game's TD_FROM_CLIENTS events. */
  send: (event: string, fields?: EventFields) => void;
  /** The address of one of the game's images. */
  imageUrl(name: string): string | undefined;
}

/** From a blob, since a plain file server may not call it JavaScript. It may want parts of three.js that the page does not. */
export async function readScript(row: MediumRow): Promise<Script> {
  const [response, three] = await Promise.all([fetchFile(row), import("./all-of-three.ts")]);
  const address = URL.createObjectURL(new Blob([await response.text(), `\n//# sourceURL=${response.url}`], { type: "text/javascript" }));
  return { functions: (await import(/* @vite-ignore */ address)) as Script["functions"], three };
}

export class Scripts {
  constructor(
    readonly library: Library<Script>,
    private readonly tools: ScriptTools,
    private readonly report: (message: string) => void,
  ) {}

  /** Calls the function for `props`, if there is one. */
  call(script: Script, { name, fields }: CustomProps, more?: object): Made | undefined {
    const run = script.functions[name];
    if (typeof run !== "function") {
      this.report(`The game draws '${name}', but its script exports no function of that name.`);
      return undefined;
    }
    return this.guard(name, () => (run as (given: object) => Made | undefined)({ ...this.tools, three: script.three, fields, ...more }));
  }

  /** A script's mistake is reported, and the game goes on. */
  guard<T>(name: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.report(`The script's '${name}' failed: ${messageOf(error)}`);
      return undefined;
    }
  }

  play(props: CustomProps, frame: Matrix4): void {
    const go = (): void => {
      if (script.file) this.call(script.file, props, { position: new Vector3().setFromMatrixPosition(frame) });
      script.release();
    };
    const script = new Hold(this.library, go);
    script.want("game");
    if (script.file) go();
  }
}

export class CustomDrawing implements Drawing<CustomProps> {
  readonly object = new Object3D();
  private readonly script: Hold<Script>;
  private props?: CustomProps;
  private shown?: { name: string; made: Made };

  constructor(private readonly scripts: Scripts) {
    this.script = new Hold(scripts.library, () => {
      if (this.props) this.update(this.props);
    });
    this.script.want("game");
  }

  update(props: CustomProps): void {
    this.props = props;
    if (props.name !== this.shown?.name) this.make(props);
    this.scripts.guard(props.name, () => this.shown?.made.update?.(props.fields));
  }

  animate(seconds: number): void {
    const { shown } = this;
    if (shown) this.scripts.guard(shown.name, () => shown.made.animate?.(seconds));
  }

  dispose(): void {
    this.unmake();
    this.script.release();
  }

  private make(props: CustomProps): void {
    this.unmake();
    if (!this.script.file) return;
    const made = this.scripts.call(this.script.file, props) ?? {};
    this.shown = { name: props.name, made };
    this.scripts.guard(props.name, () => {
      if (made.object) this.object.add(made.object);
      if (made.element) this.object.add(new CSS2DObject(createElement("div", "custom", made.element)));
      if (made.panel) element("panels").append(made.panel);
    });
  }

  private unmake(): void {
    if (!this.shown) return;
    const { name, made } = this.shown;
    this.shown = undefined;
    this.scripts.guard(name, () => {
      made.panel?.remove();
      made.dispose?.();
    });
    for (const primitive of primitivesOf(this.object)) {
      primitive.geometry.dispose();
      materialsOf(primitive).forEach(unloadMaterial);
      primitive.dispose();
    }
    this.object.clear();
  }
}
