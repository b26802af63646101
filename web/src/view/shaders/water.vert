uniform float ocean; // 1 if the water runs on to the horizon
varying vec3 point;

void main() {
  vec2 across = position.xy * vec2(1.0, -1.0) * mix(size, vec2(80.0), ocean);
  point = vec3(across.x, sea * lift, across.y);
  gl_Position = projectionMatrix * viewMatrix * vec4(point, 1.0);
}
