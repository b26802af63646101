/**
 * The smallest graph that computes one link. Unfinished nodes elsewhere cannot fail it, and its
 * text changes only when the result could, so it doubles as a cache key.
 */
import { formatLink, parseLink, upstream, type Link } from './links';
import { freeName } from './names';
import type { Describe } from './operators';
import { paramDetails } from './params';
import { own, type Body, type Graph, type GraphNode } from './types';

function without<T extends object>(object: T, ...keys: string[]): T {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key))) as T;
}

function nodesFor(body: Body, roots: string[]): Record<string, GraphNode> {
  // A parameter's default may be a link.
  const defaults = Object.values(body.params ?? {}).flatMap(
    (param) => parseLink(paramDetails(param).default)?.node ?? [],
  );
  const names = [...upstream(body, [...roots, ...defaults])];
  return Object.fromEntries(names.map((name) => [name, without(body.nodes![name], 'ui', 'note')]));
}

/** The graph, and then the subgraph of each instance on a path into it, as far as they exist. */
export function bodiesAlong(graph: Graph, path: string[], describe: Describe): Body[] {
  const bodies: Body[] = [graph];
  for (const name of path) {
    const instance = own(bodies.at(-1)!.nodes, name);
    const body = instance && describe(instance).source;
    if (!body) {
      break;
    }
    bodies.push(body);
  }
  return bodies;
}

function usedSubgraphs(graph: Graph, bodies: Body[]): NonNullable<Graph['subgraphs']> {
  const used: Graph['subgraphs'] = {};
  const pending = [...bodies];
  for (const body of pending) {
    pending.push(
      ...Object.values(body.subgraphs ?? {}).filter((inner) => typeof inner !== 'string'),
    );
    for (const { op } of Object.values(body.nodes ?? {})) {
      const subgraph = own(graph.subgraphs, op);
      if (subgraph === undefined || own(used, op) !== undefined) {
        continue;
      }
      if (typeof subgraph === 'string') {
        used[op] = subgraph;
      } else {
        used[op] = { ...subgraph, nodes: nodesFor(subgraph, Object.keys(subgraph.nodes ?? {})) };
        pending.push(subgraph);
      }
    }
  }
  return used;
}

/** A graph whose only output is `link`, which lies inside the subgraph instances of `path`. */
export function extract(graph: Graph, path: string[], link: Link, describe: Describe): Graph {
  const bodies = bodiesAlong(graph, path, describe);
  const grid = parseLink(graph.world?.from);
  // Each enclosing subgraph is replaced by a copy that hands the link outwards.
  const copies: Record<string, Body> = {};
  let inner: string | undefined;
  for (let depth = bodies.length - 1; ; depth--) {
    const body = bodies[depth];
    const nodes = nodesFor(body, depth === 0 && grid ? [link.node, grid.node] : [link.node]);
    if (inner) {
      nodes[link.node] = { ...without(nodes[link.node], 'revision'), op: inner };
    }
    const copy = { params: body.params, nodes, outputs: { preview: formatLink(link) } };
    if (depth === 0) {
      const subgraphs = { ...usedSubgraphs(graph, [copy, ...Object.values(copies)]), ...copies };
      return { version: graph.version, seed: graph.seed, world: graph.world, subgraphs, ...copy };
    }
    inner = freeName({ ...graph.subgraphs, ...copies }, 'opened');
    copies[inner] = { ...copy, subgraphs: body.subgraphs };
    link = { node: path[depth - 1] };
  }
}

/** The smallest graph with the same world. */
export function extractWorld(graph: Graph, describe: Describe): Graph {
  const grid = parseLink(graph.world?.from);
  const flat = { ...graph, nodes: { flat: { op: 'constant' } } };
  const { version, world, params, nodes, outputs } = extract(
    grid ? graph : flat,
    [],
    grid ?? { node: 'flat' },
    describe,
  );
  const needsParams = JSON.stringify([world, nodes]).includes('$');
  return { version, world, nodes, outputs, ...(needsParams && { params, seed: graph.seed }) };
}
