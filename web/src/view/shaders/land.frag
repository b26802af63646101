uniform sampler2D lit;
varying vec2 place;
varying vec3 point;
varying float side;

void main() {
  vec3 color = texture2D(lit, place).rgb;
  color = 2.0 * color * color;
  vec3 facing = normalize(cross(dFdx(point), dFdy(point)));
  if (textureLod(heights, place, 0.0).g < 0.5) {
    discard;
  }
  if (side > 0.0) {
    color = vec3(0.03, 0.024, 0.02) * (0.7 + 1.3 * max(dot(facing, sun), 0.0));
  }
  gl_FragColor = display(hazed(color, distance(point, cameraPosition)), 1.0);
}
