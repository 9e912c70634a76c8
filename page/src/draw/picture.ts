// Draws a game: its stage, under the sky, through the camera. It also holds what the player steers it with.
import { type Camera, NeutralToneMapping, Scene, WebGLRenderer } from "three";
import { CSS2DRenderer } from "three/addons/renderers/CSS2DRenderer.js";
import { element } from "../dom.ts";
import type { Game } from "../game.ts";
import { Controls } from "../input/controls.ts";
import { isForPage } from "../input/keys.ts";
import type { Input } from "../instance.ts";
import { SoundDrawing, Sounds } from "../sound/sounds.ts";
import { BackdropDrawing } from "./backdrop.ts";
import { BagDrawing } from "./bag.ts";
import { Batches } from "./batch.ts";
import { Cameras } from "./cameras.ts";
import type { Change, EventFields, SkyProps } from "./changes.ts";
import { CustomDrawing, Scripts, type ScriptTools } from "./custom.ts";
import { DialogueDrawing } from "./dialogue.ts";
import { Files } from "./files.ts";
import { FramePacer } from "./frame-pacer.ts";
import { BannerDrawing, ButtonDrawing, HudDrawing } from "./hud.ts";
import { layOver } from "./layers.ts";
import type { Progress } from "./library.ts";
import { LightDrawing, LightPool } from "./light.ts";
import { ModelDrawing } from "./model.ts";
import { PartDrawing } from "./part.ts";
import { Particles, ParticlesDrawing } from "./particles.ts";
import { Queries } from "./queries.ts";
import { ShapeDrawing } from "./shape.ts";
import { clock } from "./sheet.ts";
import { Sky } from "./sky.ts";
import { SpriteDrawing } from "./sprite.ts";
import { Stage } from "./stage.ts";
import { BarDrawing, BubbleDrawing, PromptDrawing, TextDrawing } from "./text.ts";

/** Finer pixels than this cost a phone more than its player can see. */
const MAX_PIXEL_RATIO = 2;

export class Picture {
  readonly scene = new Scene();
  readonly batches = new Batches();
  readonly stage: Stage;
  private readonly lights = new LightPool();
  private readonly renderer: WebGLRenderer;
  private readonly labels: CSS2DRenderer;
  private readonly pacer: FramePacer;
  private readonly cameras: Cameras;
  private readonly controls: Controls;
  private readonly files: Files;
  private readonly sky: Sky;
  private readonly particles: Particles;
  private readonly sounds: Sounds;
  private readonly scripts: Scripts;
  /** Which of the game's instances the files and the controls were last made ready for. */
  private prepared?: object;
  private lastFrame?: number;

  /** `report` hears of what could not be drawn. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly game: Game,
    report: (message: string) => void,
  ) {
    layOver(canvas);
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
    this.pacer = new FramePacer(this.renderer.getContext() as WebGL2RenderingContext);
    this.labels = new CSS2DRenderer({ element: element("labels") });

    const queries = new Queries(game);
    const files = (this.files = new Files(queries, this.renderer, report));
    this.cameras = new Cameras(queries.clearance.bind(queries));
    this.controls = new Controls(canvas, this.cameras, queries, report);
    this.sky = new Sky(this.scene, this.batches);
    this.particles = new Particles(this.scene, files.images, this.batches);
    this.sounds = new Sounds(files.sounds, this.cameras);
    const imageUrl = (name: string): string | undefined => files.rowsOf("image").find((row) => row.name === name)?.url;
    const send = (event: string, fields: EventFields = {}): void => {
      const refusal = queries.send(event, fields);
      if (refusal !== undefined) report(refusal);
    };
    this.scripts = new Scripts(files.scripts, { act: this.controls.act.bind(this.controls), send, imageUrl }, report);
    this.stage = this.createStage(send);
    this.scene.add(this.stage.root, this.batches.root, this.lights.root, this.cameras.following.camera, this.cameras.side.camera);

    window.addEventListener("keydown", (event) => {
      const isPlainKey = !event.repeat && !event.ctrlKey && !event.metaKey && !isForPage(event);
      if (event.key.toLowerCase() === "m" && isPlainKey && !this.controls.bindings.has(event.code)) this.sounds.toggleMute();
    });
  }

  get camera(): Camera {
    return this.cameras.current.camera;
  }

  /** Of the models, images and script that have been asked for so far. */
  get loading(): Progress {
    return this.files.progress;
  }

  /** The player's input for one step. */
  readInput(): Input {
    // A hidden tab steps but draws no frame. Its changes would pile up, and its effects all play on its return.
    if (document.hidden && this.game.isShowing) this.stage.apply(this.takeChanges().filter(({ op }) => op !== "play"));
    return this.controls.read();
  }

  /** Draws the frame for the time `now`, in milliseconds, `blend` of the way through the game's last step, unless the GPU is behind. */
  draw(now: number, blend: number): boolean {
    if (this.pacer.isBehind()) return false;
    const seconds = (now - (this.lastFrame ?? now)) / 1000;
    this.lastFrame = now;
    clock.value += seconds;

    const { game, stage, cameras } = this;
    stage.apply(this.takeChanges());
    stage.pose(game.poses(blend));
    this.controls.animate(seconds);
    cameras.move(stage.anchor(game.focus), seconds, this.fitCanvas(), this.sky.props.fogEnd);
    stage.animate(seconds);
    this.particles.bury();
    this.lights.lend(cameras.current.focus);
    this.sky.follow(cameras.current);
    this.batches.flush();
    this.renderer.render(this.scene, this.camera);
    this.pacer.noteFrame();
    this.labels.render(this.scene, this.camera);
    return true;
  }

  private takeChanges(): Change[] {
    if (this.prepared !== this.game.instance) {
      this.prepared = this.game.instance;
      this.files.forgetChanged();
      this.sounds.prepare(this.files.rowsOf("sound"));
      this.controls.retell();
    }
    return this.game.takeChanges();
  }

  /** Just before a frame, since a new size clears the canvas. Returns its width over its height. */
  private fitCanvas(): number {
    const [width, height] = [Math.max(this.canvas.clientWidth, 1), Math.max(this.canvas.clientHeight, 1)];
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const size = this.labels.getSize();
    if (width !== size.width || height !== size.height || ratio !== this.renderer.getPixelRatio()) {
      this.renderer.setDrawingBufferSize(width, height, ratio);
      this.labels.setSize(width, height);
    }
    return width / height;
  }

  private createStage(send: ScriptTools["send"]): Stage {
    const { batches, cameras, controls, files, particles, scripts, sounds } = this;
    return new Stage(
      {
        shape: (anchor) => new ShapeDrawing(anchor, batches),
        light: () => new LightDrawing(this.lights),
        gltf: (anchor) => new ModelDrawing(anchor, files.models, batches),
        gltfPart: (anchor) => new PartDrawing(anchor),
        sprite: (anchor) => new SpriteDrawing(anchor, files.images, batches),
        text: () => new TextDrawing(),
        bubble: () => new BubbleDrawing(),
        dialogueBox: () => new DialogueDrawing(this.game),
        prompt: () => new PromptDrawing(controls),
        bar: () => new BarDrawing(),
        hud: () => new HudDrawing(),
        button: () => new ButtonDrawing(controls),
        banner: () => new BannerDrawing(),
        particles: (anchor) => new ParticlesDrawing(anchor, particles),
        sound: (anchor) => new SoundDrawing(anchor, sounds),
        followCamera: (anchor) => cameras.createFollowDrawing(anchor),
        sideCamera: (anchor) => cameras.createSideDrawing(anchor),
        sky: () => this.sky.choice.createDrawing((props: SkyProps) => props),
        backdrop: (anchor) => new BackdropDrawing(anchor, files.images, cameras),
        binding: () => controls.bindings.createDrawing(),
        bagPanel: () => new BagDrawing(files.images, controls.bindings, send),
        custom: () => new CustomDrawing(scripts),
      },
      { particles: particles.burst.bind(particles), sound: sounds.play.bind(sounds), custom: scripts.play.bind(scripts) },
    );
  }
}
