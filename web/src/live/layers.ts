/** Fetches what one link gives, whatever its type. */
import { fetchExtent, renderColors, renderField, renderShapes } from '../api/routes';
import type { LinkType } from '../api/catalogue';
import { extract, extractWorld } from '../graph/extract';
import type { Link } from '../graph/links';
import { givesHeight, portOf, type Describe } from '../graph/operators';
import type { Body, Graph } from '../graph/types';
import { paintRelief, paintShapes, paintValues, type Shapes } from '../view/paint';
import { fitResolution, type Extent, type Raster } from '../view/raster';
import { Recent } from './recent';

export interface Scope {
  graph: Graph;
  path: string[];
  body: Body;
  describe: Describe;
}

/** Equal sources give equal layers. */
export interface Source {
  graph: string;
  world: string;
  type: LinkType;
  mayBeHeight: boolean;
  unit: string;
}

export type Layer = { extent: Extent } & (
  | { kind: 'height' | 'values'; raster: Raster; unit: string }
  | { kind: 'colors'; image: ImageData }
  | { kind: 'shapes'; shapes: Shapes }
);

// A field that spans no more than this is taken for a mask, though its port does not say so.
const WIDEST_MASK = 2;

export function sourceOf({ graph, path, body, describe }: Scope, link: Link): Source {
  const operator = describe(body.nodes![link.node]);
  const port = portOf(operator, link.port);
  return {
    graph: JSON.stringify(extract(graph, path, link, describe)),
    world: JSON.stringify(extractWorld(graph, describe)),
    type: port.type,
    mayBeHeight: givesHeight(body, link, describe),
    unit: port.unit ?? '',
  };
}

const extents = new Recent<Extent>(32);

async function extentOf({ world }: Source): Promise<Extent> {
  return extents.get(world) ?? extents.set(world, await fetchExtent(world));
}

export async function fetchLayer(
  source: Source,
  side: number,
  signal: AbortSignal,
): Promise<Layer> {
  const extent = await extentOf(source);
  const size = fitResolution(extent, side);
  if (source.type === 'colors') {
    return { kind: 'colors', extent, image: await renderColors(source.graph, size, signal) };
  }
  if (source.type === 'shapes') {
    return { kind: 'shapes', extent, shapes: await renderShapes(source.graph, size, signal) };
  }
  const raster = await renderField(source.graph, size, signal);
  const span = raster.max - raster.min;
  const isMask = span > 0 && span <= WIDEST_MASK && Math.abs(raster.max) <= WIDEST_MASK;
  return source.mayBeHeight && !isMask
    ? { kind: 'height', extent, raster, unit: 'm' }
    : { kind: 'values', extent, raster, unit: source.unit };
}

/** A picture of a layer on its own, or to `drape` over terrain. */
export function paintLayer(layer: Layer, side: number, drape: boolean): ImageData {
  switch (layer.kind) {
    case 'height':
      return drape ? paintValues(layer.raster, true) : paintRelief(layer.raster, layer.extent, 0);
    case 'values':
      return paintValues(layer.raster, drape);
    case 'colors':
      return layer.image;
    case 'shapes':
      return paintShapes(layer.shapes, layer.extent, side);
  }
}
