/** The daemon's routes, typed. Graphs are passed as the JSON text that is sent. */
import type { Graph, Vec2 } from '../graph/types';
import type { Shapes } from '../view/paint';
import { makeRaster, type Extent, type Raster } from '../view/raster';
import type { Catalogue, Operator } from './catalogue';
import { request, requestJson } from './client';

export async function fetchCatalogue(): Promise<Catalogue> {
  const operators = await requestJson<Operator[]>('v1/ops');
  return new Map(operators.map((operator) => [operator.name, operator]));
}

export interface Example {
  name: string;
  note?: string;
  graph: Graph;
  picture: string | null;
}

export function fetchExamples(): Promise<Example[]> {
  return requestJson('v1/examples');
}

interface Checked {
  world: {
    columns: number;
    rows: number;
    x: number;
    y: number;
    spacing_x: number;
    spacing_y: number;
    layout: string;
  };
  warnings: string[];
}

export function checkGraph(body: string, signal: AbortSignal): Promise<Checked> {
  return requestJson('v1/check', { method: 'POST', body, signal });
}

export async function fetchExtent(body: string): Promise<Extent> {
  // One sample is planned, so that a world too large to build can still be previewed.
  const { world } = await requestJson<Checked>('v1/check?window=0,0,1,1', { method: 'POST', body });
  const { columns, rows, x, y, spacing_x, spacing_y, layout } = world;
  const shared = layout === 'vertex' ? 1 : 0;
  return {
    center: [x + ((columns - 1) * spacing_x) / 2, y - ((rows - 1) * spacing_y) / 2],
    size: [(columns - shared) * spacing_x, (rows - shared) * spacing_y],
    resolution: [columns, rows],
  };
}

function renderPath(format: string, [columns, rows]: Vec2): string {
  return `v1/render?format=${format}&resolution=${columns}x${rows}`;
}

async function renderFloats(body: string, size: Vec2, signal: AbortSignal): Promise<Float32Array> {
  return new Float32Array(await request(renderPath('f32', size), { method: 'POST', body, signal }));
}

export async function renderField(body: string, size: Vec2, signal: AbortSignal): Promise<Raster> {
  return makeRaster(...size, await renderFloats(body, size, signal));
}

export async function renderColors(
  body: string,
  size: Vec2,
  signal: AbortSignal,
): Promise<ImageData> {
  const channels = await renderFloats(body, size, signal);
  const image = new ImageData(...size);
  const { data } = image;
  for (let i = 0; i < channels.length; i++) {
    data[i] = channels[i] * 255;
  }
  return image;
}

type Geometry =
  | { type: 'Point'; coordinates: Vec2 }
  | { type: 'LineString'; coordinates: Vec2[] }
  | { type: 'Polygon'; coordinates: Vec2[][] };

export async function renderShapes(body: string, size: Vec2, signal: AbortSignal): Promise<Shapes> {
  const { features } = await requestJson<{ features: { geometry: Geometry }[] }>(
    renderPath('geojson', size),
    { method: 'POST', body, signal },
  );
  const shapes: Shapes = { points: [], paths: [] };
  for (const { geometry } of features) {
    if (geometry.type === 'Point') {
      shapes.points.push(geometry.coordinates);
    } else {
      shapes.paths.push(
        ...(geometry.type === 'Polygon' ? geometry.coordinates : [geometry.coordinates]),
      );
    }
  }
  return shapes;
}

/** Resolves to the name by which a graph reads the file. */
export async function uploadAsset(file: File): Promise<string> {
  const path = `v1/assets?name=${encodeURIComponent(file.name)}`;
  return (await requestJson<{ file: string }>(path, { method: 'POST', body: file })).file;
}
