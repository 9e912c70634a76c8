uniform float clock;
attribute vec4 shape; // The columns of the matrix that sizes, flips and turns it.
attribute vec4 stance; // Its pivot, its facing, and whether it is flipped diagonally.
attribute vec4 first; // The grid's first frame.
attribute vec4 grid; // Its strides and columns, and the sprite's layer.
attribute vec4 reel; // The frame to start on, how many (negative if they do not loop), their rate, and since when.
attribute vec4 tint;
flat varying vec4 vFrame, vTint;
varying vec2 vPixel;
varying float vDepth;

// Metres toward the camera for each layer, so that layers at one depth do not fight.
const float LAYER_DEPTH = 0.0005;

// Tiles overlap by this fraction, since rounding would now and then open a crack between them.
const float OVERLAP = 1.0005;

float currentFrame() {
  float count = abs(reel.y);
  float shown = floor((clock - reel.w) * reel.z) + 0.5;
  return reel.x + floor(reel.y > 0.0 ? mod(shown, count) : min(shown, count - 0.5));
}

// The directions of its x and y, as the camera has them.
mat2x3 axes() {
  if (stance.z == 0.0) return mat2x3(1, 0, 0, 0, 1, 0);
  if (stance.z == 1.0) return mat2x3(vec3(1, 0, 0), viewMatrix[1].xyz);
  return mat2x3(modelViewMatrix * instanceMatrix);
}

void main() {
  float frame = currentFrame();
  float row = floor((frame + 0.5) / grid.z);
  vFrame = first + vec4(vec2(frame - row * grid.z, row) * grid.xy, 0, 0);
  vec2 fromTop = vec2(uv.x, 1.0 - uv.y);
  vPixel = (stance.w > 0.0 ? fromTop.yx : fromTop) * first.zw;
  vTint = vec4(tint.rgb * tint.a, tint.a);

  vec3 corner = (modelViewMatrix * instanceMatrix[3]).xyz + axes() * (mat2(shape) * (position.xy * OVERLAP + 0.5 - stance.xy));
  vDepth = -corner.z;
  corner -= (isOrthographic ? vec3(0, 0, -1) : normalize(corner)) * LAYER_DEPTH * grid.w;
  gl_Position = projectionMatrix * vec4(corner, 1);
}
