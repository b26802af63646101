/** Files in and out of the browser. */
import { messageOf } from '../api/client';
import { uploadAsset } from '../api/routes';
import { formatGraph, parseGraph } from '../graph/text';
import { emptyGraph } from '../graph/types';
import { placeOperator } from '../state/actions';
import { startDraft } from '../state/drafts';
import { useEditor } from '../state/editor';
import { notify } from '../state/workspace';

// The most that terraind accepts by default.
const MOST_GRAPH_BYTES = 16 << 20;

export function chooseFile(): Promise<File | undefined> {
  const input = Object.assign(document.createElement('input'), { type: 'file' });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve(input.files?.[0]);
    input.click();
  });
}

export function download(href: string, name: string): void {
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

export function graphFileName(): string {
  return `${useEditor.getState().name}.json`;
}

export function saveToDisk(): void {
  // Leaving a field commits what was typed in it.
  if (document.activeElement instanceof HTMLInputElement) {
    document.activeElement.blur();
  }
  const url = URL.createObjectURL(
    new Blob([formatGraph(useEditor.getState().graph)], { type: 'application/json' }),
  );
  download(url, graphFileName());
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Resolves to the name by which a graph reads the file, or reports why there is none. */
export async function upload(file: File): Promise<string | undefined> {
  notify(`Uploading ${file.name}…`);
  try {
    const asset = await uploadAsset(file);
    notify(`Uploaded ${file.name}.`);
    return asset;
  } catch (error) {
    notify(`${file.name}: ${messageOf(error)}`, true);
  }
}

async function openGraphFile(file: File, name: string): Promise<void> {
  try {
    if (file.size > MOST_GRAPH_BYTES) {
      throw new Error('a graph may be at most 16 MiB');
    }
    startDraft(parseGraph(await file.text()), name);
  } catch (error) {
    notify(`${file.name}: ${messageOf(error)}`, true);
  }
}

/** A graph is opened. Anything else becomes a node: in an empty graph, the world itself. */
export async function takeFile(file: File): Promise<void> {
  const name = file.name.replace(/\.[^.]*$/, '') || 'terrain';
  if (/\.json$/i.test(file.name)) {
    return openGraphFile(file, name);
  }
  const asset = await upload(file);
  if (!asset) {
    return;
  }
  const { graph, describe } = useEditor.getState();
  const op = /\.geojson$/i.test(file.name)
    ? 'path'
    : /\.csv$/i.test(file.name)
      ? 'points'
      : 'import';
  const settings = { file: asset, note: file.name };
  if (op === 'import' && Object.keys(graph.nodes ?? {}).length === 0) {
    startDraft(
      {
        version: 1,
        world: { from: '@dem' },
        nodes: { dem: { op, ...settings } },
        outputs: { height: '@dem' },
      },
      name,
    );
    return;
  }
  if (!useEditor.getState().draft) {
    startDraft(emptyGraph(), name);
  }
  placeOperator(describe({ op }), {}, settings);
}

export async function openFromDisk(): Promise<void> {
  const file = await chooseFile();
  if (file) {
    await takeFile(file);
  }
}
