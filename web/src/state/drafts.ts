/**
 * Autosave. Each opened graph has a draft of its own, named in the address, so neither a reload,
 * a second tab nor opening something else loses work.
 */
import type { Attachments } from '../graph/attachments';
import { emptyGraph, type Graph } from '../graph/types';
import { openGraph, useEditor } from './editor';
import { notify } from './workspace';

export interface Draft {
  id: string;
  name: string;
  graph: Graph;
  attachments: Attachments;
  savedAt: number;
  edited: boolean;
}

const PREFIX = 'terrain.draft.';
const DELAY_MS = 300;

function readDraft(id: string): Draft | undefined {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + id) ?? '');
  } catch {
    return undefined;
  }
}

export function listDrafts(): Draft[] {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return keys
    .flatMap((key) => readDraft(key.slice(PREFIX.length)) ?? [])
    .sort((a, b) => b.savedAt - a.savedAt);
}

export function removeDraft(id: string): void {
  localStorage.removeItem(PREFIX + id);
}

let unsaved: Draft | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function flush(): void {
  clearTimeout(timer);
  try {
    if (unsaved) {
      localStorage.setItem(PREFIX + unsaved.id, JSON.stringify(unsaved));
      unsaved = undefined;
    }
  } catch {
    notify("Autosave failed: the browser's storage is full. Save the graph to a file.", true);
  }
}

export function startDraft(graph: Graph, name: string, attachments: Attachments = {}): void {
  flush();
  listDrafts()
    .filter(({ edited }) => !edited)
    .slice(4)
    .forEach(({ id }) => removeDraft(id));
  const id = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  unsaved = { id, name, graph, attachments, savedAt: Date.now(), edited: false };
  flush();
  history.pushState(null, '', `#${id}`);
  openGraph(graph, name, id, attachments);
}

function followAddress(): void {
  flush();
  const draft = readDraft(location.hash.slice(1));
  openGraph(draft?.graph ?? emptyGraph(), draft?.name ?? '', draft?.id, draft?.attachments);
}

export function startAutosave(): void {
  followAddress();
  addEventListener('hashchange', followAddress);
  addEventListener('pagehide', flush);
  addEventListener('beforeunload', (event) => {
    flush();
    if (unsaved) {
      event.preventDefault();
    }
  });
  useEditor.subscribe(({ draft, graph, name, attachments }, before) => {
    const changed =
      graph !== before.graph || name !== before.name || attachments !== before.attachments;
    if (draft && draft === before.draft && changed) {
      unsaved = { id: draft, name, graph, attachments, savedAt: Date.now(), edited: true };
      clearTimeout(timer);
      timer = setTimeout(flush, DELAY_MS);
    }
  });
}
