// The room's entities as a tree: by place if the scene declared them, and otherwise under their parent or in a group.
import type { EntityId, EntityRow } from "../protocol.ts";

export const ROOT: EntityId = "0";

export interface Branch {
  /** The same from one list of entities to the next. */
  key: string;
  name: string;
  /** A group has none. */
  entity?: EntityRow;
  parent?: Branch;
  children: Branch[];
}

export interface Line {
  branch: Branch;
  depth: number;
  isOpen: boolean;
}

function nameOf({ id, place, prefab, player, traits }: EntityRow): string {
  if (id === ROOT) return "World";
  if (place) return place.slice(place.lastIndexOf("/") + 1);
  if (player) return traits.includes("player") ? `Seat ${player}` : `Player ${player}`;
  return prefab ?? `Entity ${id}`;
}

/** A query is a part of a name, a place or a trait's name, or a whole id. */
function matches({ name, entity }: Branch, query: string): boolean {
  if (!entity) return false;
  const has = (text?: string): boolean => text?.toLowerCase().includes(query) ?? false;
  return has(name) || has(entity.place) || entity.id === query.replace(/^#/, "") || entity.traits.some(has);
}

export class Outline {
  private readonly top: Branch = { key: "", name: "", children: [] };
  private readonly byId = new Map<EntityId, Branch>();
  private readonly byKey = new Map<string, Branch>();

  constructor(entities: EntityRow[]) {
    for (const entity of entities) {
      const branch = { key: entity.place ? `/${entity.place}` : entity.id, name: nameOf(entity), entity, children: [] };
      this.byId.set(entity.id, branch);
      this.byKey.set(branch.key, branch);
    }
    for (const branch of this.byId.values()) this.adopt(this.parentOf(branch), branch);
    const rank = ({ key }: Branch): number => [ROOT, "Players", "Spawned"].indexOf(key) >>> 0;
    this.top.children.sort((a, b) => rank(a) - rank(b));
  }

  get size(): number {
    return this.byId.size;
  }

  withId(id: EntityId): Branch | undefined {
    return this.byId.get(id);
  }

  at(place: string): Branch | undefined {
    return this.byKey.get(`/${place}`);
  }

  /** What is in view, in order. A query shows its matches and the way to each, whatever is open. */
  lines(open: ReadonlySet<string>, query: string): Line[] {
    const kept = query ? this.wayTo(query) : undefined;
    const lines: Line[] = [];
    const pending: Line[] = [{ branch: this.top, depth: -1, isOpen: true }];
    for (let line = pending.pop(); line; line = pending.pop()) {
      if (line.depth >= 0) lines.push(line);
      for (const branch of line.isOpen ? line.branch.children.toReversed() : []) {
        if (kept && !kept.has(branch)) continue;
        const isOpen = kept ? branch.children.some((child) => kept.has(child)) : open.has(branch.key);
        pending.push({ branch, depth: line.depth + 1, isOpen });
      }
    }
    return lines;
  }

  private wayTo(query: string): Set<Branch> {
    const kept = new Set<Branch>();
    for (const branch of this.byId.values()) {
      if (!matches(branch, query)) continue;
      for (let on: Branch | undefined = branch; on && !kept.has(on); on = on.parent) kept.add(on);
    }
    return kept;
  }

  private adopt(parent: Branch, child: Branch): Branch {
    child.parent = parent;
    parent.children.push(child);
    return child;
  }

  private group(key: string, name: string, parent: () => Branch): Branch {
    const group = this.byKey.get(key) ?? this.adopt(parent(), { key, name, children: [] });
    this.byKey.set(key, group);
    return group;
  }

  /** What holds a place. A step of the path that is no entity, as where a scene is included, is a group. */
  private above(key: string): Branch {
    const path = key.slice(0, key.lastIndexOf("/"));
    return path ? this.group(path, path.slice(path.lastIndexOf("/") + 1), () => this.above(path)) : this.top;
  }

  private parentOf(branch: Branch): Branch {
    const { entity } = branch;
    if (!entity || entity.id === ROOT) return this.top;
    if (entity.place) return this.above(branch.key);
    const parent = this.byId.get(entity.parent ?? "");
    // An edit can make entities each other's parents, and they must still be listed.
    let ancestor = parent;
    while (ancestor && ancestor !== branch) ancestor = ancestor.parent;
    if (parent && !ancestor) return parent;
    const group = entity.player ? "Players" : "Spawned";
    return this.group(group, group, () => this.top);
  }
}
