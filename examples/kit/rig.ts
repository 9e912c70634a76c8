// The bones and tracks of a model that walks. A side is 1 for its left and -1 for its right.
import type { Track } from "./parts.ts";

export const arm = (side: number): string => (side > 0 ? "leftArm" : "rightArm");
export const leg = (side: number): string => (side > 0 ? "leftLeg" : "rightLeg");

export const turn = (bone: string, at: Track["at"]): Track => ({ bone, path: "rotation", at });
export const both = (make: (side: number) => Track): Track[] => [-1, 1].map(make);

/** Raises the hips. */
export const lift = (height: (phase: number) => number): Track => ({ bone: "hips", path: "translation", at: (phase) => [0, height(phase), 0] });
