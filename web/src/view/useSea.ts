import { upstream } from '../graph/links';
import { usePreview } from '../live/preview';
import { useEditor, viewedLink } from '../state/editor';
import { usePreferences } from '../state/workspace';
import { borderBelow } from './raster';

/** The level to draw water at: the nearest `sea_level` setting, else 0; -Infinity for no water. */
export function useSea(): number {
  const stated = useEditor((state) => {
    const { nodes = {} } = state.body;
    const link = viewedLink(state);
    const names = [...upstream(state.body, link ? [link.node] : []), ...Object.keys(nodes)];
    return names.map((name) => nodes[name].sea_level).find((level) => typeof level === 'number');
  });
  // Coloured terrain that names no sea and lies in none, such as a crater, is meant to be dry.
  const isDry = usePreview(({ picture }) =>
    Boolean(
      picture?.drape &&
      ['height', 'colors'].includes(picture.layer.kind) &&
      borderBelow(picture.terrain, 0) < 0.9,
    ),
  );
  const level = stated ?? (isDry ? -Infinity : 0);
  return usePreferences((state) => state.water) ? level : -Infinity;
}
