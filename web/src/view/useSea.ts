import { mainOutput, upstream } from '../graph/links';
import { useEditor, viewedLink } from '../state/editor';
import { usePreferences } from '../state/workspace';

/** The level to draw water at: the nearest `sea_level` setting, else 0; -Infinity for no water. */
export function useSea(): number {
  const level = useEditor((state) => {
    const ends = [viewedLink(state), mainOutput(state.body)].flatMap((link) => link?.node ?? []);
    const levels = [...upstream(state.body, ends)].map((name) => state.body.nodes![name].sea_level);
    return levels.find((value) => typeof value === 'number') ?? 0;
  });
  return usePreferences((state) => state.water) ? level : -Infinity;
}
