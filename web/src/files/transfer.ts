/** Files in and out of the browser. */
import { messageOf } from '../api/client';
import { uploadAsset } from '../api/routes';
import { asDefinition, baseName, filesOf, type Attachments } from '../graph/attachments';
import { escapeSigil } from '../graph/links';
import { formatGraph, parseGraph } from '../graph/text';
import { emptyGraph, own, type Graph } from '../graph/types';
import { placeOperator } from '../state/actions';
import { startDraft } from '../state/drafts';
import { attach, goTo, useEditor } from '../state/editor';
import { notify } from '../state/workspace';

// The most that terraind accepts by default.
const MOST_GRAPH_BYTES = 16 << 20;

function chooseFiles(multiple: boolean): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

export function download(href: string, name: string): void {
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

export function saveToDisk(): void {
  // Leaving a field commits what was typed in it.
  if (document.activeElement instanceof HTMLInputElement) {
    document.activeElement.blur();
  }
  const url = URL.createObjectURL(
    new Blob([formatGraph(useEditor.getState().graph)], { type: 'application/json' }),
  );
  download(url, `${useEditor.getState().name}.json`);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

const isGraph = ({ name }: File) => /\.json$/i.test(name);
const stemOf = ({ name }: File) => name.replace(/\.[^.]*$/, '') || 'terrain';
const goesBy = (name: string) => (file: File) =>
  [file.name, escapeSigil(file.name)].includes(baseName(name));

/** Resolves to undefined once a failure has been reported. */
async function reporting<T>(file: File, read: (file: File) => Promise<T>): Promise<T | undefined> {
  try {
    return await read(file);
  } catch (error) {
    notify(`${file.name}: ${messageOf(error)}`, true);
  }
}

/** File.text() would quietly replace the letters of another encoding, and saving would lose them. */
function decode(bytes: ArrayBuffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error('it is not UTF-8 text; save it in that encoding');
  }
}

async function readGraph(file: File): Promise<Graph> {
  if (file.size > MOST_GRAPH_BYTES) {
    throw new Error('a graph may be at most 16 MiB');
  }
  return parseGraph(decode(await file.arrayBuffer()));
}

async function upload(file: File): Promise<string> {
  notify(`Uploading ${file.name}…`);
  const asset = await uploadAsset(file);
  notify(`Uploaded ${file.name}.`);
  return asset;
}

/** Makes a file answer to the name that a graph has for it. Empty if that failed. */
async function attachmentOf(file: File, name: string): Promise<Attachments> {
  const attached = await reporting(file, async () =>
    isGraph(file) ? asDefinition(await readGraph(file), name) : upload(file),
  );
  return attached ? { [name]: attached } : {};
}

/** Attaches those of the files that a graph names, and returns the others too. */
async function gather(graph: Graph, before: Attachments, files: File[]) {
  const attachments = { ...before };
  const tried = new Set<string>();
  // A subgraph that was just attached may name further files.
  const next = () =>
    filesOf(graph, attachments).find((name) => !tried.has(name) && files.some(goesBy(name)));
  for (let name = next(); name !== undefined; name = next()) {
    tried.add(name);
    Object.assign(attachments, await attachmentOf(files.find(goesBy(name))!, name));
  }
  return {
    attachments,
    rest: files.filter((file) => ![...tried].some((name) => goesBy(name)(file))),
  };
}

/** Asks for a file, and resolves to the name under which it was attached: `wanted`, else its own. */
export async function askForFile(wanted?: string): Promise<string | undefined> {
  const [file] = await chooseFiles(false);
  const name = file && (wanted ?? escapeSigil(file.name));
  const attachment = file && (await attachmentOf(file, name));
  if (attachment && own(attachment, name)) {
    attach(attachment);
    return name;
  }
}

/** One that lies in a file is asked for first. */
export async function openSubgraph(name: string | undefined): Promise<void> {
  const { body, describe, path } = useEditor.getState();
  const node = name === undefined ? undefined : own(body.nodes, name);
  const operator = node && describe(node);
  const file = operator?.definition?.file;
  if (operator?.source || (file && (await askForFile(file)))) {
    goTo([...path, name!]);
  }
}

/** A raster or shapes become a node; in an empty graph a raster is the world itself. */
async function addAsNode(file: File): Promise<void> {
  const name = escapeSigil(file.name);
  const attachment = await attachmentOf(file, name);
  if (!own(attachment, name)) {
    return;
  }
  const { graph, describe, draft } = useEditor.getState();
  const op = /\.geojson$/i.test(name) ? 'path' : /\.csv$/i.test(name) ? 'points' : 'import';
  if (op === 'import' && Object.keys(graph.nodes ?? {}).length === 0) {
    const nodes = { dem: { op, file: name } };
    const adopted = { version: 1, world: { from: '@dem' }, nodes, outputs: { height: '@dem' } };
    return startDraft(adopted, stemOf(file), attachment);
  }
  if (!draft) {
    startDraft(emptyGraph(), stemOf(file));
  }
  attach(attachment);
  placeOperator(describe({ op }), {}, { file: name });
}

/** Opens the graph that no other of the files names, along with the files that it names. */
async function openFiles(files: File[]): Promise<void> {
  const graphs = new Map<File, Graph>();
  for (const file of files.filter(isGraph)) {
    const graph = await reporting(file, readGraph);
    if (!graph) {
      return;
    }
    graphs.set(file, graph);
  }
  const named = [...graphs.values()].flatMap((graph) => filesOf(graph, {}));
  const [main] = [...graphs.keys()]
    .filter((file) => !named.some((name) => goesBy(name)(file)))
    .concat([...graphs.keys()]);
  let rest = files.filter((file) => file !== main);
  if (main) {
    const gathered = await gather(graphs.get(main)!, {}, rest);
    startDraft(graphs.get(main)!, stemOf(main), gathered.attachments);
    rest = gathered.rest;
  }
  for (const file of rest) {
    if (isGraph(file)) {
      notify(`${file.name} was not opened: ${main.name} does not name it.`, true);
    } else {
      await addAsNode(file);
    }
  }
}

/** Dropped files that the open graph names go to it, unless they come with another graph. */
export async function takeFiles(files: File[]): Promise<void> {
  const { graph, attachments: before, draft } = useEditor.getState();
  const { attachments, rest } = await gather(graph, before, files);
  if (rest.some(isGraph)) {
    return openFiles(files);
  }
  if (rest.length < files.length && draft === useEditor.getState().draft) {
    attach(attachments);
  }
  await openFiles(rest);
}

export async function openFromDisk(): Promise<void> {
  await openFiles(await chooseFiles(true));
}
