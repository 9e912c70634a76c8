// A part of the page of its own, fetched only for a game that has a script.
export * from "three";
