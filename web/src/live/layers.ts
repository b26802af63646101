/** Fetches what one link gives, whatever its type. */
import { fetchExtent, renderColors, renderField, renderShapes } from '../api/routes';
import type { LinkType } from '../api/catalogue';
import { withUploads, type Attachments } from '../graph/attachments';
import { extract, extractWorld } from '../graph/extract';
import type { Link } from '../graph/links';
import { givesHeight, portOf } from '../graph/operators';
import type { Level } from '../graph/scopes';
import { paintRelief, paintShapes, paintValues, type Shapes } from '../view/paint';
import { fitResolution, type Extent, type Raster } from '../view/raster';
import { Recent } from './recent';

export interface Scope {
  levels: Level[];
  attachments: Attachments;
}

/** Equal sources give equal layers. */
export interface Source {
  graph: string;
  world: string;
  type: LinkType;
  /** Whether a field is terrain; absent if its values must tell. */
  raised?: boolean;
  unit: string;
}

export type Layer = { extent: Extent } & (
  | { kind: 'height' | 'values'; raster: Raster; unit: string }
  | { kind: 'colors'; image: ImageData }
  | { kind: 'shapes'; shapes: Shapes }
);

// A field that spans no more than this is taken for a mask, unless the world is as small as a yard.
const WIDEST_MASK = 2;
const SMALLEST_LANDSCAPE = 200;

export function sourceOf({ levels, attachments }: Scope, link: Link): Source {
  const { body, describe } = levels.at(-1)!;
  const port = portOf(describe(body.nodes![link.node]), link.port);
  return {
    graph: JSON.stringify(withUploads(extract(levels, link), attachments)),
    world: JSON.stringify(withUploads(extractWorld(levels[0]), attachments)),
    type: port.type,
    raised: givesHeight(body, link, describe) ? undefined : false,
    unit: port.unit ?? '',
  };
}

export function keyOf({ graph, raised }: Source, side: number): string {
  return `${side} ${raised} ${graph}`;
}

function looksLikeMask({ min, max }: Raster, { size }: Extent): boolean {
  const isNarrow = max > min && max - min <= WIDEST_MASK && Math.abs(max) <= WIDEST_MASK;
  return isNarrow && Math.max(...size) > SMALLEST_LANDSCAPE;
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
  return (source.raised ?? !looksLikeMask(raster, extent))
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
