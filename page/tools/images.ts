// Telling whether an image file is whole, without decoding it.

const KTX2_LEVEL_COUNT_AT = 40;
const KTX2_LEVELS_AT = 80;
const KTX2_LEVEL_SIZE = 24;

function hasEveryLevel(ktx2: Buffer): boolean {
  const levels = Math.max(1, ktx2.readUInt32LE(KTX2_LEVEL_COUNT_AT));
  for (let at = KTX2_LEVELS_AT; at < KTX2_LEVELS_AT + levels * KTX2_LEVEL_SIZE; at += KTX2_LEVEL_SIZE) {
    if (at + KTX2_LEVEL_SIZE > ktx2.length || ktx2.readBigUInt64LE(at) + ktx2.readBigUInt64LE(at + 8) > ktx2.length) return false;
  }
  return true;
}

/** A box whose size is 0 or 1 runs to the end, or is larger than any image here. */
function hasEveryBox(avif: Buffer): boolean {
  let at = 0;
  while (at + 8 <= avif.length) {
    const size = avif.readUInt32BE(at);
    at = size <= 1 ? avif.length : at + size;
  }
  return at === avif.length;
}

const FORMATS: { at: number; magic: string; isWhole: (bytes: Buffer) => boolean }[] = [
  { at: 1, magic: "PNG", isWhole: (png) => png.includes("IEND\xae\x42\x60\x82", 0, "latin1") },
  // The last scan must have its end. A thumbnail has one of its own.
  { at: 0, magic: "\xff\xd8", isWhole: (jpeg) => jpeg.lastIndexOf("\xff\xd9", -1, "latin1") > jpeg.lastIndexOf("\xff\xda", -1, "latin1") },
  { at: 8, magic: "WEBP", isWhole: (webp) => webp.readUInt32LE(4) + 8 <= webp.length },
  { at: 1, magic: "KTX 20", isWhole: (ktx2) => ktx2.length >= KTX2_LEVELS_AT && hasEveryLevel(ktx2) },
  { at: 4, magic: "ftyp", isWhole: hasEveryBox },
];

export function checkImage(bytes: Buffer, name: string): void {
  const format = FORMATS.find(({ at, magic }) => bytes.toString("latin1", at, at + magic.length) === magic);
  if (!format) throw new Error(`its image '${name}' is cut short, or is not a PNG, JPEG, WebP, AVIF or KTX2 file`);
  if (!format.isWhole(bytes)) throw new Error(`its image '${name}' is cut short`);
}
