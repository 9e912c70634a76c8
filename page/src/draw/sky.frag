uniform vec3 zenith, middle, horizon, sunlight, toSun;
uniform float clouds, stars, clock;
uniform mat3 rays; // From a point on the screen to the way that it looks.
uniform bool isFlat;
varying vec2 onScreen;

float scatter(vec2 cell) {
  return fract(sin(dot(cell, vec2(41.3, 289.1))) * 9631.7);
}

float noise(vec2 point) {
  vec2 cell = floor(point);
  vec2 within = smoothstep(0.0, 1.0, point - cell);
  float near = mix(scatter(cell), scatter(cell + vec2(1, 0)), within.x);
  float far = mix(scatter(cell + vec2(0, 1)), scatter(cell + vec2(1, 1)), within.x);
  return mix(near, far, within.y);
}

// How much cloud a ray meets, on a flat layer overhead.
float cloud(vec3 ray) {
  vec2 point = (isFlat ? ray.xy * vec2(3, 9) : 1.6 * ray.xz / (max(ray.y, 0.0) + 0.18)) + vec2(0.012 * clock, 0);
  float thickness = 0.6 * noise(point) + 0.28 * noise(point * 2.3) + 0.12 * noise(point * 5.1);
  float edge = 1.0 - 0.9 * clouds;
  return smoothstep(edge, edge + 0.2, thickness) * smoothstep(0.02, 0.16, ray.y);
}

// One cell in twelve has a star.
float starlight(vec3 ray) {
  vec2 point = isFlat ? 45.0 * ray.xy : 70.0 * ray.xz / (1.0 + ray.y);
  vec2 cell = floor(point);
  vec2 star = 0.2 + 0.6 * vec2(scatter(cell + 7.0), scatter(cell + 13.0));
  float size = max(scatter(cell) - 0.92, 0.0) * 1.5;
  return (1.0 - smoothstep(0.0, size + 0.03, distance(point - cell, star))) * sign(size) * smoothstep(0.03, 0.3, ray.y);
}

void main() {
  vec3 ray = rays * vec3(onScreen, 1);
  ray = isFlat ? ray : normalize(ray);
  vec3 color = mix(horizon, middle, smoothstep(0.0, 0.24, ray.y));
  color = mix(color, zenith, smoothstep(0.12, 0.7, ray.y));
  if (stars > 0.0) color += stars * starlight(ray);
  if (clouds > 0.0) color = mix(color, horizon + 0.45 * (1.0 - horizon) * max(horizon.r, horizon.b), 0.8 * cloud(ray));
  if (!isFlat) color += sunlight * smoothstep(0.9990, 0.9994, dot(ray, toSun));
  gl_FragColor = vec4(color, 1.0);
  #include <colorspace_fragment>
}
