/** The daemon's routes, typed. Graphs are passed as the JSON text that is sent. */
import type { Graph, Vec2 } from '../graph/types';
import type { Shapes } from '../view/paint';
import { makeRaster, type Extent, type Raster } from '../view/raster';
import type { Catalogue, Operator } from './catalogue';
import { request, requestJson, type ProblemReport } from './client';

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

export function checkGraph(body: string, signal?: AbortSignal): Promise<Checked> {
  return requestJson('v1/check', { method: 'POST', body, signal });
}

export async function fetchExtent(body: string): Promise<Extent> {
  const { columns, rows, x, y, spacing_x, spacing_y, layout } = (await checkGraph(body)).world;
  const shared = layout === 'vertex' ? 1 : 0;
  return {
    center: [x + ((columns - 1) * spacing_x) / 2, y - ((rows - 1) * spacing_y) / 2],
    size: [(columns - shared) * spacing_x, (rows - shared) * spacing_y],
    resolution: [columns, rows],
  };
}

function render(body: string, format: string, [columns, rows]: Vec2, signal?: AbortSignal) {
  return request(`v1/render?format=${format}&resolution=${columns}x${rows}`, {
    method: 'POST',
    body,
    signal,
  });
}

export async function renderField(body: string, size: Vec2, signal?: AbortSignal): Promise<Raster> {
  const response = await render(body, 'f32', size, signal);
  return makeRaster(...size, new Float32Array(await response.arrayBuffer()));
}

export async function renderColors(
  body: string,
  size: Vec2,
  signal?: AbortSignal,
): Promise<ImageData> {
  const response = await render(body, 'f32', size, signal);
  const channels = new Float32Array(await response.arrayBuffer());
  const image = new ImageData(...size);
  for (let i = 0; i < channels.length; i++) {
    image.data[i] = channels[i] * 255;
  }
  return image;
}

type Geometry =
  | { type: 'Point'; coordinates: Vec2 }
  | { type: 'LineString'; coordinates: Vec2[] }
  | { type: 'Polygon'; coordinates: Vec2[][] };

export async function renderShapes(
  body: string,
  size: Vec2,
  signal?: AbortSignal,
): Promise<Shapes> {
  const response = await render(body, 'geojson', size, signal);
  const { features } = (await response.json()) as { features: { geometry: Geometry }[] };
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

export interface Job {
  id: string;
  state: 'queued' | 'running' | 'done' | 'failed' | 'cancelled';
  activity?: string;
  progress: number;
  warnings: string[];
  error?: ProblemReport;
  events: string;
  result?: { url: string; name: string; size: number; range?: Vec2 };
}

export function isRunning(job: Job | undefined): boolean {
  return job?.state === 'queued' || job?.state === 'running';
}

export function startJob(body: string, query: URLSearchParams): Promise<Job> {
  return requestJson(`v1/jobs?${query}`, { method: 'POST', body });
}

/** Reports each change to a job, until it ends or the returned function is called. */
export function followJob(events: string, report: (job: Job) => void): () => void {
  const source = new EventSource(events);
  source.onmessage = ({ data }) => {
    const job = JSON.parse(data) as Job;
    if (!isRunning(job)) {
      source.close();
    }
    report(job);
  };
  return () => source.close();
}

export async function cancelJob(id: string): Promise<void> {
  await request(`v1/jobs/${id}`, { method: 'DELETE' });
}
