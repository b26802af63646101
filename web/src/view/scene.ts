/** The 3D picture. It is drawn only when something changes. */
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { liesInSea, type Extent, type Raster } from './raster';
import common from './shaders/common.glsl?raw';
import landFragment from './shaders/land.frag?raw';
import landVertex from './shaders/land.vert?raw';
import lightFragment from './shaders/light.frag?raw';
import screenVertex from './shaders/screen.vert?raw';
import skyFragment from './shaders/sky.frag?raw';
import waterFragment from './shaders/water.frag?raw';
import waterVertex from './shaders/water.vert?raw';

export interface Look {
  sunBearing: number;
  sunHeight: number;
  exaggeration: number;
  natural: boolean;
  /** Hides the water, and leaves the camera where it would be with it. */
  drained: boolean;
  /** In metres; -Infinity for no water. */
  sea: number;
}

const MOST_CELLS = 512;

export class TerrainScene {
  private readonly renderer: THREE.WebGLRenderer;
  private readonly camera = new THREE.PerspectiveCamera(36, 1, 0.01, 100);
  private readonly controls: OrbitControls;
  private readonly scene = new THREE.Scene();
  private readonly lit = new THREE.WebGLRenderTarget(1, 1, {
    depthBuffer: false,
    generateMipmaps: true,
    minFilter: THREE.LinearMipmapLinearFilter,
    anisotropy: 4,
  });
  private readonly uniforms = {
    heights: { value: new THREE.DataTexture() },
    drape: { value: new THREE.DataTexture() },
    lit: { value: this.lit.texture },
    size: { value: new THREE.Vector2(1, 1) },
    texel: { value: new THREE.Vector2() },
    sun: { value: new THREE.Vector3(0, 1, 0) },
    unproject: { value: new THREE.Matrix4() },
    drapeAmount: { value: 0 },
    natural: { value: 1 },
    lift: { value: 1 },
    sea: { value: -1 },
    top: { value: 0 },
    relief: { value: 0 },
    cells: { value: 1 },
    ocean: { value: 0 },
    clarity: { value: 1 },
  };
  private readonly light = this.mesh(2, screenVertex, lightFragment, { depthTest: false });
  private readonly sky = this.mesh(2, screenVertex, skyFragment, { depthWrite: false });
  private readonly land = this.mesh(1, landVertex, landFragment, { visible: false });
  private readonly water = this.mesh(1, waterVertex, waterFragment, {
    transparent: true,
    visible: false,
  });
  private readonly grids = new Map<number, THREE.PlaneGeometry>();
  private readonly resizes = new ResizeObserver(() => this.resize());
  private raster?: Raster;
  private metres = 1;
  private level = 0;
  private needsLight = false;
  private frame = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    /** Told the metres that a pixel spans at the point orbited, and the bearing looked along. */
    private readonly onView: (metresPerPixel: number, bearing: number) => void,
  ) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.scene.add(this.sky, this.land, this.water);
    this.controls = new OrbitControls(this.camera, canvas);
    Object.assign(this.controls, {
      minDistance: 0.05,
      maxDistance: 5,
      maxPolarAngle: 1.54,
      zoomToCursor: true,
      screenSpacePanning: false,
    });
    this.controls.listenToKeyEvents(canvas);
    this.controls.addEventListener('change', () => this.redraw());
    canvas.addEventListener('webglcontextrestored', () => this.relight());
    this.resetCamera();
    this.resizes.observe(canvas);
  }

  resetCamera(): void {
    this.camera.position.set(0.38, 0.64, 1.18);
    this.controls.target.set(0.03, 0, 0.11);
    this.controls.update();
  }

  setTerrain(raster: Raster, extent: Extent, drape: ImageData | undefined): void {
    const { uniforms } = this;
    this.metres = Math.max(...extent.size);
    uniforms.size.value.set(...extent.size).divideScalar(this.metres);
    if (raster !== this.raster) {
      this.raster = raster;
      uniforms.heights.value.dispose();
      uniforms.heights.value = this.heightTexture(raster);
    }
    uniforms.drapeAmount.value = drape ? 1 : 0;
    if (drape) {
      uniforms.drape.value.dispose();
      uniforms.drape.value = new THREE.DataTexture(drape.data, drape.width, drape.height);
      Object.assign(uniforms.drape.value, {
        magFilter: THREE.LinearFilter,
        minFilter: THREE.LinearFilter,
        needsUpdate: true,
      });
    }
    uniforms.texel.value.set(1 / raster.columns, 1 / raster.rows);
    uniforms.top.value = (raster.max - raster.min) / this.metres;
    this.lit.setSize(
      Math.max(raster.columns, drape?.width ?? 0, 256),
      Math.max(raster.rows, drape?.height ?? 0, 256),
    );
    this.useGrid(
      Math.min(MOST_CELLS, THREE.MathUtils.ceilPowerOfTwo(Math.max(raster.columns, raster.rows))),
    );
    this.land.material.visible = true;
    this.relight();
  }

  /** Call after setTerrain, as the water depends on both. */
  setLook({ sunBearing, sunHeight, exaggeration, natural, drained, sea }: Look): void {
    const { uniforms, raster } = this;
    const { degToRad } = THREE.MathUtils;
    uniforms.sun.value.setFromSphericalCoords(
      1,
      degToRad(90 - sunHeight),
      degToRad(180 - sunBearing),
    );
    uniforms.lift.value = exaggeration;
    uniforms.natural.value = Number(natural);
    if (raster) {
      const wet = sea > raster.min;
      this.water.material.visible = wet && !drained;
      const surface = wet ? (sea - raster.min) / this.metres : -1;
      uniforms.sea.value = drained ? -1 : surface;
      uniforms.ocean.value = Number(liesInSea(raster, sea));
      uniforms.clarity.value = wet ? Math.min(surface * 0.25, 0.006) : 1;
      uniforms.relief.value = raster.max - Math.max(sea, Math.min(raster.min, 0));
      // Orbit the terrain's surface, however deep the sea or tall the relief.
      this.level = Math.max(surface, uniforms.top.value * 0.25) * exaggeration;
    }
    this.relight();
  }

  clear(): void {
    this.raster = undefined;
    this.land.material.visible = this.water.material.visible = false;
    this.redraw();
  }

  dispose(): void {
    cancelAnimationFrame(this.frame);
    this.resizes.disconnect();
    this.controls.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private mesh(
    side: number,
    vertex: string,
    fragment: string,
    options: THREE.ShaderMaterialParameters,
  ) {
    const material = new THREE.ShaderMaterial({
      uniforms: this.uniforms,
      vertexShader: common + vertex,
      fragmentShader: common + fragment,
      ...options,
    });
    const mesh = new THREE.Mesh(new THREE.PlaneGeometry(side, side), material);
    mesh.frustumCulled = false;
    return mesh;
  }

  private useGrid(cells: number): void {
    if (!this.grids.has(cells)) {
      this.grids.set(cells, new THREE.PlaneGeometry(1, 1, cells + 2, cells + 2));
    }
    this.land.geometry = this.grids.get(cells)!;
    this.uniforms.cells.value = cells;
  }

  private heightTexture({ values, columns, rows, min }: Raster): THREE.DataTexture {
    const texels = new Float32Array(values.length * 2);
    for (let i = 0; i < values.length; i++) {
      if (Number.isFinite(values[i])) {
        texels[2 * i] = (values[i] - min) / this.metres;
        texels[2 * i + 1] = 1;
      }
    }
    const texture = new THREE.DataTexture(texels, columns, rows, THREE.RGFormat, THREE.FloatType);
    if (this.renderer.extensions.has('OES_texture_float_linear')) {
      texture.minFilter = texture.magFilter = THREE.LinearFilter;
    }
    texture.needsUpdate = true;
    return texture;
  }

  private resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    if (clientWidth > 0 && clientHeight > 0) {
      this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
      this.renderer.setSize(clientWidth, clientHeight, false);
      this.camera.aspect = clientWidth / clientHeight;
      this.camera.zoom = Math.min(1, this.camera.aspect / 1.9);
      this.camera.updateProjectionMatrix();
      this.redraw();
    }
  }

  private relight(): void {
    this.needsLight = true;
    this.redraw();
  }

  private redraw(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  private draw(): void {
    const { renderer, controls } = this;
    const camera = this.camera.clone();
    camera.position.y += this.level;
    // An island fills less of its world than other terrain does.
    camera.zoom *= this.uniforms.ocean.value ? 1.38 : 1;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    if (this.needsLight && this.raster) {
      this.needsLight = false;
      renderer.setRenderTarget(this.lit);
      renderer.render(this.light, camera);
      renderer.setRenderTarget(null);
    }
    this.uniforms.unproject.value.multiplyMatrices(
      camera.matrixWorld,
      camera.projectionMatrixInverse,
    );
    renderer.render(this.scene, camera);
    const span =
      2 * controls.getDistance() * Math.tan(THREE.MathUtils.degToRad(camera.getEffectiveFOV() / 2));
    this.onView(
      (span * this.metres) / this.canvas.clientHeight,
      -THREE.MathUtils.radToDeg(controls.getAzimuthalAngle()),
    );
  }
}
