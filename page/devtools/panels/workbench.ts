// What the panels share: the room's entities and definitions, and which entity is selected.
import type { DevLink } from "../link.ts";
import type { BehaviourInfo, EntityId, GameMessage, Request, TraitInfo } from "../protocol.ts";
import { messageOf } from "../../src/overlay.ts";
import { Outline } from "./outline.ts";

type Happening = "outline" | "selection";

export class Workbench {
  outline = new Outline([]);
  selected?: EntityId;
  /** Under the pointer, in the tree or the scene. */
  hovered?: EntityId;
  private readonly events = new EventTarget();
  private traits = new Map<string, TraitInfo>();
  private behaviours = new Map<string, BehaviourInfo>();

  /** `complain` hears why the room refused a request. */
  constructor(
    readonly link: DevLink,
    private readonly complain: (message: string) => void,
  ) {
    link.on("game", (game) => {
      this.traits = new Map(game.traits.map((trait) => [trait.name, trait]));
      this.behaviours = new Map(game.plugins.flatMap((plugin) => plugin.behaviours.map((one) => [one.trait, one])));
    });
    link.on("entities", ({ entities }) => {
      const place = this.outline.withId(this.selected ?? "")?.entity?.place;
      this.outline = new Outline(entities);
      // A scene that is loaded afresh has new entities at the old places.
      const heir = place ? this.outline.at(place)?.entity : undefined;
      if (heir) this.select(heir.id);
      this.tell("outline");
    });
  }

  get game(): GameMessage | undefined {
    return this.link.latest("game");
  }

  /** Whether a step before the present is shown, which cannot be edited. */
  get isInThePast(): boolean {
    const clock = this.link.latest("clock");
    return clock !== undefined && clock.shown < clock.present;
  }

  trait(name: string): TraitInfo | undefined {
    return this.traits.get(name);
  }

  behaviourOf(trait: string): BehaviourInfo | undefined {
    return this.behaviours.get(trait);
  }

  on(happening: Happening, listener: () => void): void {
    this.events.addEventListener(happening, listener);
  }

  select(entity?: EntityId): void {
    if (entity === this.selected) return;
    this.selected = entity;
    this.link.watch(entity ?? null);
    this.tell("selection");
  }

  /** Asks something of the room, and shows its reason if it refuses. */
  async ask(request: Request): Promise<void> {
    await this.link.ask(request).catch((error: unknown) => {
      this.complain(messageOf(error));
    });
  }

  private tell(happening: Happening): void {
    this.events.dispatchEvent(new Event(happening));
  }
}

/**
 * Sends values one at a time. Of those that come while one is on its way only the last is sent, so a slider that is
 * dragged never gets ahead of the room.
 */
export class LatestOnly<T> {
  private waiting: T[] = [];
  private sending = false;

  /** `send` must not reject. */
  constructor(private readonly send: (value: T) => Promise<void>) {}

  get isBusy(): boolean {
    return this.sending;
  }

  async offer(value: T): Promise<void> {
    this.waiting = [value];
    if (this.sending) return;
    this.sending = true;
    while (this.waiting.length > 0) await this.send(this.waiting.pop() as T);
    this.sending = false;
  }
}
