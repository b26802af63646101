/** Keeps the views' picture in step with the graph. */
import { create } from 'zustand';
import { messageOf } from '../api/client';
import { formatLink, mainOutput, upstream, type Link } from '../graph/links';
import { colorOutput, givesHeight } from '../graph/operators';
import { own } from '../graph/types';
import { useEditor, viewedLink, type EditorState } from '../state/editor';
import { usePreferences } from '../state/workspace';
import { makeRaster, type Extent, type Raster } from '../view/raster';
import { fetchLayer, keyOf, paintLayer, sourceOf, type Layer, type Source } from './layers';
import { Recent } from './recent';
import { Refiner, type Job } from './refiner';

export interface Picture {
  extent: Extent;
  terrain: Raster;
  /** What was asked for: the terrain itself, or what is draped on it. */
  layer: Layer;
  drape?: ImageData;
}

interface Preview {
  picture?: Picture;
  busy: boolean;
  error?: string;
}

export const usePreview = create<Preview>(() => ({ busy: false }));

interface Plan {
  viewed: Source;
  /** What to drape it on, should it not be terrain. */
  ground?: Source;
  /** The graph's colours, when its main output is viewed. */
  colors?: Source;
  sides: number[];
}

const COARSE_SIDE = 128;
const MIDDLE_SIDE = 384;
// Shapes are drawn in the page, so they can be sharp from the first pass.
const LEAST_SHAPES_SIDE = 512;
const FLAT = makeRaster(2, 2, new Float32Array(4));

function planFor(state: EditorState, detail: number): Plan | undefined {
  const { body, describe, shown } = state;
  const link = viewedLink(state);
  if (!link) {
    return undefined;
  }
  const source = (of?: Link) => (of && own(body.nodes, of.node) ? sourceOf(state, of) : undefined);
  const main = mainOutput(body);
  const isMain = main?.node === link.node && main.port === link.port;
  // The main output, unless that is missing or is no terrain; then the nearest terrain upstream.
  const ground = [main, ...[...upstream(body, [link.node])].map((node) => ({ node }))].find(
    (other) =>
      other && formatLink(other) !== formatLink(link) && givesHeight(body, other, describe),
  );
  const viewed = sourceOf(state, link);
  return {
    viewed: shown?.link === formatLink(link) ? { ...viewed, raised: shown.raised } : viewed,
    ground: source(ground),
    colors: isMain ? source(colorOutput(body, describe)) : undefined,
    sides: [...[COARSE_SIDE, MIDDLE_SIDE].filter((side) => side < detail), detail],
  };
}

const layers = new Recent<Layer>(24);

async function cachedLayer(source: Source, side: number, signal: AbortSignal): Promise<Layer> {
  const key = keyOf(source, side);
  return layers.get(key) ?? layers.set(key, await fetchLayer(source, side, signal));
}

/** What goes with the viewed layer: colours for terrain, and terrain for anything else. */
function companionOf({ ground, colors }: Plan, { kind }: Layer): Source | undefined {
  return kind === 'height' ? colors : ground;
}

function isCached(plan: Plan, side: number): boolean {
  const layer = layers.get(keyOf(plan.viewed, side));
  const companion = layer && companionOf(plan, layer);
  return Boolean(companion ? layers.get(keyOf(companion, side)) : layer);
}

async function compose(plan: Plan, side: number, signal: AbortSignal): Promise<Picture> {
  const layer = await cachedLayer(plan.viewed, side, signal);
  const { extent } = layer;
  const source = companionOf(plan, layer);
  // The viewed node is shown even when the rest of the graph is unfinished.
  const companion = source && (await cachedLayer(source, side, signal).catch(() => undefined));
  if (layer.kind === 'height') {
    return {
      extent,
      layer,
      terrain: layer.raster,
      drape: companion && paintLayer(companion, side, true),
    };
  }
  const terrain = companion?.kind === 'height' ? companion.raster : FLAT;
  const drape = paintLayer(layer, Math.max(side, LEAST_SHAPES_SIDE), terrain !== FLAT);
  return { extent, layer, terrain, drape };
}

function jobFor(plan: Plan | undefined, isLatest: () => boolean): Job {
  const { draft } = useEditor.getState();
  // Going back to something seen lately skips the coarse passes.
  const seen = plan?.sides.findLastIndex((side) => isCached(plan, side)) ?? 0;
  return async (pass, signal) => {
    if (!plan) {
      usePreview.setState({ picture: undefined, busy: false, error: undefined });
      return false;
    }
    try {
      const index = Math.max(0, seen) + pass;
      const picture = await compose(plan, plan.sides[index], signal);
      if (signal.aborted || draft !== useEditor.getState().draft) {
        return false;
      }
      const finest = Math.max(...picture.extent.resolution);
      const more = index + 1 < plan.sides.length && plan.sides[index] < finest;
      usePreview.setState({ picture, busy: more || !isLatest(), error: undefined });
      // For the benchmark's observer.
      performance.mark('terrain:picture');
      performance.clearMarks('terrain:picture');
      return more;
    } catch (error) {
      if (isLatest() && !signal.aborted) {
        usePreview.setState({ busy: false, error: messageOf(error) });
      }
      return false;
    }
  };
}

export function startPreview(): void {
  const refiner = new Refiner();
  let latest: string | undefined;
  const update = () => {
    const plan = planFor(useEditor.getState(), usePreferences.getState().detail);
    const key = JSON.stringify(plan);
    if (key !== latest) {
      latest = key;
      usePreview.setState({ busy: true });
      refiner.submit(jobFor(plan, () => key === latest));
    }
  };
  useEditor.subscribe((state, before) => {
    if (state.draft !== before.draft) {
      usePreview.setState({ picture: undefined, error: undefined });
      latest = 'none';
    }
    update();
  });
  usePreferences.subscribe(update);
  update();
}
