// Lengths are in units of the world's longer side. y is up, and -z north.
uniform sampler2D heights; // r: height, g: 1 where there is data
uniform vec2 size;
uniform float lift;
uniform float sea;
uniform vec3 sun;

const vec3 HAZE = vec3(0.42, 0.58, 0.82);

float heightAt(vec2 uv) {
  return textureLod(heights, uv, 0.0).r * lift;
}

vec3 sunlight() {
  return mix(vec3(2.9, 1.6, 0.8), vec3(2.5, 2.3, 2.0), smoothstep(0.0, 0.6, sun.y));
}

vec3 sky(vec3 direction) {
  vec3 above = mix(HAZE, vec3(0.10, 0.25, 0.58), pow(clamp(direction.y, 0.0, 1.0), 0.55));
  vec3 below = mix(HAZE, vec3(0.012, 0.02, 0.036), 1.0 - exp(9.0 * min(direction.y, 0.0)));
  float toSun = max(dot(direction, sun), 0.0);
  return direction.y < 0.0 ? below : above + sunlight() * (0.08 * pow(toSun, 12.0) + pow(toSun, 2000.0));
}

vec3 hazed(vec3 color, float distance) {
  return mix(color, HAZE, 1.0 - exp(-0.005 * distance * distance - 0.006 * distance));
}

vec4 display(vec3 color, float alpha) {
  color = color * (1.0 + color / 6.0) / (1.0 + 0.55 * color) * 1.15;
  return vec4(pow(color, vec3(1.0 / 2.2)), alpha);
}
