// The grid's outermost ring is folded down, to make the sides of a block.
uniform float cells;
varying vec2 place;
varying vec3 point;
varying float side;

void main() {
  vec2 index = floor(vec2(uv.x, 1.0 - uv.y) * (cells + 2.0) + 0.5) - 1.0;
  place = clamp(index, 0.0, cells) / cells;
  side = index == clamp(index, 0.0, cells) ? 0.0 : 1.0;
  point = vec3((place.x - 0.5) * size.x, side > 0.0 ? -0.02 : heightAt(place), (place.y - 0.5) * size.y);
  gl_Position = projectionMatrix * viewMatrix * vec4(point, 1.0);
}
