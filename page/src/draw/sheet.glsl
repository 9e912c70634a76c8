uniform sampler2D sheet;
uniform vec2 sheetSize;
uniform bool isSmooth;
uniform vec3 fogColor;
uniform float fogNear, fogFar;

// The colour at `pixel` within a frame, and never any of its neighbours'. `unwrapped` is the same point without the
// jumps that repeating makes. Pixel art is blended only across the one screen pixel in which two of its own meet,
// which keeps it crisp at any scale and still as it moves.
vec4 frameColor(vec4 frame, vec2 pixel, vec2 unwrapped) {
  vec2 seam = floor(pixel + 0.5);
  vec2 crisp = seam + clamp((pixel - seam) / clamp(fwidth(unwrapped), 1e-4, 1.0), -0.5, 0.5);
  vec2 within = clamp(isSmooth ? pixel : crisp, vec2(0.5), frame.zw - 0.5);
  return textureGrad(sheet, (frame.xy + within) / sheetSize, dFdx(unwrapped) / sheetSize, dFdy(unwrapped) / sheetSize);
}

vec4 fogged(vec4 color, float depth) {
  return vec4(mix(color.rgb, fogColor * color.a, smoothstep(fogNear, fogFar, depth)), color.a);
}
