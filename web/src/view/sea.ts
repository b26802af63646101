import type { Operator } from '../api/catalogue';
import { upstream } from '../graph/links';
import { usePreview } from '../live/preview';
import { useEditor, viewedLink, type EditorState } from '../state/editor';
import { usePreferences } from '../state/workspace';
import { liesInSea } from './raster';

/** The nearest `sea_level` setting. */
function statedSea(state: EditorState): number | undefined {
  const { nodes = {} } = state.body;
  const link = viewedLink(state);
  const names = [...upstream(state.body, link ? [link.node] : []), ...Object.keys(nodes)];
  return names.map((name) => nodes[name].sea_level).find((level) => typeof level === 'number');
}

/** A new node takes the sea that is in view, or erosion would cut an island down to the sea floor. */
export function seaSettingFor({ settings }: Operator): { sea_level?: number } {
  const terrain = usePreview.getState().picture?.terrain;
  const level =
    statedSea(useEditor.getState()) ?? (terrain && liesInSea(terrain, 0) ? 0 : undefined);
  const takesOne = settings.some(({ name }) => name === 'sea_level');
  return takesOne && level !== undefined ? { sea_level: level } : {};
}

/** The level to draw water at: the stated one, else 0; -Infinity for no water. */
export function useSea(): number {
  const stated = useEditor(statedSea);
  // Coloured terrain that names no sea and lies in none, such as a crater, is meant to be dry.
  const isDry = usePreview(({ picture }) =>
    Boolean(
      picture?.drape &&
      ['height', 'colors'].includes(picture.layer.kind) &&
      !liesInSea(picture.terrain, 0),
    ),
  );
  const level = stated ?? (isDry ? -Infinity : 0);
  return usePreferences((state) => state.water) ? level : -Infinity;
}
