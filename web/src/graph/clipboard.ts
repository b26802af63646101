/** Copied nodes travel as a small graph, so they also paste into a text editor, and back. */
import { addNode } from './edits';
import { formatLink, parseLink, settingsOf } from './links';
import { freeName } from './names';
import { paramsReadBy } from './params';
import { isObject, own, type Body, type Graph, type Vec2 } from './types';

function pick<T>(table: Record<string, T> | undefined, names: Iterable<string>) {
  const known = [...names].filter((name) => own(table, name) !== undefined);
  return Object.fromEntries(known.map((name) => [name, table![name]]));
}

export function copyNodes(subgraphs: Body['subgraphs'], body: Body, names: string[]): Graph {
  const nodes = pick(body.nodes, names);
  const settings = Object.values(nodes).flatMap((node) => settingsOf(node).map(([, v]) => v));
  const ops = new Set(Object.values(nodes).map((node) => node.op));
  for (const op of ops) {
    const subgraph = own(subgraphs, op);
    if (isObject(subgraph)) {
      Object.values((subgraph as Body).nodes ?? {}).forEach((node) => ops.add(node.op));
    }
  }
  const params = pick(body.params, paramsReadBy(settings));
  return { version: 1, params, subgraphs: pick(subgraphs, ops), nodes };
}

/** Adds a copy's nodes at `positions`, with what they need. Returns their new names. */
export function pasteNodes(
  graph: Graph,
  body: Body,
  copy: Graph,
  positions: Map<string, Vec2>,
): string[] {
  const present = new Set(Object.keys(body.nodes ?? {}));
  const counts = new Map<string, number>();
  const renamed = new Map<string, string>();
  for (const [name, node] of Object.entries(structuredClone(copy.nodes ?? {}))) {
    const free = freeName(body.nodes, name, counts);
    renamed.set(name, addNode(body, { ...node, ui: {} }, positions.get(name)!, free));
  }
  for (const name of renamed.values()) {
    const node = body.nodes![name];
    for (const [key, value] of settingsOf(node)) {
      const link = parseLink(value);
      if (link && renamed.has(link.node)) {
        node[key] = formatLink({ ...link, node: renamed.get(link.node)! });
      } else if (link && !present.has(link.node)) {
        delete node[key];
      }
    }
  }
  if (Object.keys(copy.params ?? {}).length > 0) {
    body.params = { ...copy.params, ...body.params };
  }
  if (Object.keys(copy.subgraphs ?? {}).length > 0) {
    graph.subgraphs = { ...copy.subgraphs, ...graph.subgraphs };
  }
  return [...renamed.values()];
}
