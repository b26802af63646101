uniform sampler2D lit;
uniform float ocean;
uniform float clarity; // the depth that hides the bed
varying vec3 point;

void main() {
  vec2 place = point.xz / size + 0.5;
  float border = ocean * smoothstep(0.45, 0.5, max(abs(place.x - 0.5), abs(place.y - 0.5)));
  float depth = max(sea - heightAt(place) / lift, 0.0) / clarity;
  depth += 12.0 * border * border;
  float sunShare = mix(texture2D(lit, place).a, 1.0, border);

  vec3 view = normalize(point - cameraPosition);
  vec3 body = mix(vec3(0.003, 0.032, 0.075), vec3(0.03, 0.27, 0.27), exp(-1.2 * depth) * (1.0 - smoothstep(0.8, 2.5, depth)));
  body *= (0.7 + 0.3 * sunShare) * (0.7 + 0.6 * sun.y);
  vec3 mirrored = reflect(view, vec3(0.0, 1.0, 0.0));
  vec3 color = mix(body, sky(mirrored), 0.01 + 0.6 * pow(1.0 - abs(view.y), 5.0));
  color += sunlight() * sunShare * 0.08 * pow(max(dot(mirrored, sun), 0.0), 60.0);
  gl_FragColor = display(hazed(color, distance(point, cameraPosition)), (1.0 - 0.8 * exp(-3.5 * depth)) * smoothstep(0.0, 0.04, depth));
}
