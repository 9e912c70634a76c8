// How the panels put a game's definitions into words.
import type { BehaviourInfo, FieldInfo, Side, TraitInfo } from "../protocol.ts";
import { tidy } from "./numbers.ts";
import { badge } from "./widgets.ts";

const SIDES: Record<Side, string> = {
  server: "Runs in the room, which decides its outcomes",
  both: "Runs in the room and on each page",
  client: "Runs on each page, and decides nothing",
};

const REACHES: Record<TraitInfo["reach"], [text: string, hint: string] | undefined> = {
  everyone: undefined,
  owner: ["owner only", "Sent only to the player whose entity carries it"],
  server: ["server only", "Never sent to a player"],
  local: ["local", "Each machine keeps its own"],
  predicted: ["predicted", "Its owner's page steps it ahead of the room"],
};

export function sideBadge(side: Side): HTMLElement {
  return badge(side, side, SIDES[side]);
}

export function badgesOf(trait: TraitInfo, behaviour?: BehaviourInfo): HTMLElement[] {
  const reach = REACHES[trait.reach];
  return [
    ...(behaviour ? [sideBadge(behaviour.trust)] : []),
    ...(trait.role === "trait" ? [] : [badge(trait.role)]),
    ...(reach ? [badge(reach[0], "", reach[1])] : []),
    ...(trait.isSaved ? [badge("saved", "", "Belongs in saves")] : []),
  ];
}

/** Such as "f32", "u8[4]" or "list of 16 vec3". */
export function typeOf({ kind, bits, isModel, arity, capacity }: FieldInfo): string {
  const item = kind === "int" || kind === "uint" ? `${kind.charAt(0)}${bits}` : isModel ? "model" : kind;
  return { one: item, array: `${item}[${capacity}]`, list: `list of up to ${capacity} ${item}` }[arity];
}

export function limitsOf({ range, choices, precision, isClientWritable }: FieldInfo): string {
  return [
    range && `${tidy(range.minimum, 7)} to ${tidy(range.maximum, 7)}`,
    choices?.join(" | "),
    precision && `sent to the nearest ${tidy(precision, 3)}`,
    isClientWritable && "its owner may write it",
  ]
    .filter(Boolean)
    .join(" · ");
}
