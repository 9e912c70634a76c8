uniform float clock;
attribute vec4 motion; // Its velocity, and gravity.
attribute vec4 life; // When it was born, for how long, and its first and last size.
attribute vec4 tint, endTint; // Colours, with its opacity and whether it glows.
attribute vec4 frame;
flat varying vec4 vFrame, vTint;
varying vec2 vFromTop;
varying float vDepth;

void main() {
  float age = clock - life.x;
  float spent = clamp(age / life.y, 0.0, 1.0);
  vec3 place = instanceMatrix[3].xyz + motion.xyz * age - vec3(0, motion.w * age * age / 2.0, 0);
  vec2 size = mix(life.z, life.w, spent) * vec2(1, frame.w / frame.z);
  vec3 corner = (viewMatrix * vec4(place, 1)).xyz + vec3(position.xy * size, 0);
  gl_Position = projectionMatrix * vec4(corner, 1);

  // With premultiplied colour, what covers nothing adds its light.
  float opacity = tint.a * (1.0 - smoothstep(0.6, 1.0, spent));
  vTint = vec4(mix(tint.rgb, endTint.rgb, spent), 1.0 - endTint.a) * opacity;
  vFrame = frame;
  vFromTop = vec2(uv.x, 1.0 - uv.y);
  vDepth = -corner.z;
}
