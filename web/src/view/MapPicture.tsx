import { useEffect, useMemo, useRef } from 'react';
import { roundStep } from '../controls/numbers';
import type { Vec2 } from '../graph/types';
import type { Picture } from '../live/preview';
import type { Projection } from './Handles';
import { paintRelief, toCanvas } from './paint';
import { traceContours, type Raster } from './raster';
import { useSea } from './sea';

const ABOUT_LEVELS = 7;
const MOST_TRACED = 400;

export function contourInterval({ min, max }: Raster): number {
  return max > min ? roundStep((max - min) / ABOUT_LEVELS) : 0;
}

/** Every `stride`th sample: contours of a full preview would be slow to trace and to draw. */
function thinned(raster: Raster, stride: number): Raster {
  const [columns, rows] = [Math.ceil(raster.columns / stride), Math.ceil(raster.rows / stride)];
  const values = new Float32Array(columns * rows).map(
    (_, i) => raster.values[(Math.floor(i / columns) * raster.columns + (i % columns)) * stride],
  );
  return { ...raster, columns, rows, values };
}

/** In samples from the raster's north-west corner. */
function contourPath(raster: Raster): Path2D {
  const path = new Path2D();
  const stride = Math.ceil(Math.max(raster.columns, raster.rows) / MOST_TRACED);
  if (raster.max > raster.min) {
    traceContours(thinned(raster, stride), contourInterval(raster), (_level, x0, y0, x1, y1) => {
      path.moveTo(x0 * stride + 0.5, y0 * stride + 0.5);
      path.lineTo(x1 * stride + 0.5, y1 * stride + 0.5);
    });
  }
  return path;
}

export function MapPicture({
  picture,
  map,
  size,
  contours,
}: {
  picture: Picture;
  map: Projection;
  size: Vec2;
  contours: boolean;
}) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const sea = useSea();
  const { terrain, extent, drape } = picture;
  const { kind } = picture.layer;
  const plain = drape !== undefined && kind !== 'shapes';
  const isColored = plain && kind !== 'values';
  const layers = useMemo(
    () => [paintRelief(terrain, extent, sea, plain), ...(drape ? [drape] : [])].map(toCanvas),
    [terrain, extent, sea, drape, plain],
  );
  const lines = useMemo(() => (contours ? contourPath(terrain) : undefined), [terrain, contours]);

  useEffect(() => {
    const element = canvas.current!;
    [element.width, element.height] = size.map((side) => Math.round(side * devicePixelRatio));
    const context = element.getContext('2d')!;
    const [width, height] = extent.size.map((side) => side / map.metresPerPixel);
    const [x, y] = map.toPixels(extent.center);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(x - width / 2, y - height / 2);
    layers.forEach((layer, index) => {
      // The graph's own colours take the grey picture's shading.
      context.globalCompositeOperation = index > 0 && isColored ? 'overlay' : 'source-over';
      context.drawImage(layer, 0, 0, width, height);
    });
    if (lines) {
      context.scale(width / terrain.columns, height / terrain.rows);
      Object.assign(context, {
        globalCompositeOperation: 'source-over',
        globalAlpha: 0.35,
        strokeStyle: '#2a1c0c',
        lineWidth: (0.8 * terrain.columns) / width,
      });
      context.stroke(lines);
    }
  }, [layers, lines, map, size, extent, terrain, isColored]);
  return <canvas ref={canvas} aria-hidden />;
}
