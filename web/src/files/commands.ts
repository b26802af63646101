/** An export, as a query for the daemon and as commands that do the same. */

export interface ExportChoice {
  /** An engine's preset; without one, a single file. */
  preset?: string;
  /** Without it, every output. */
  select?: string;
  format?: string;
  resolution?: string;
  tiles?: string;
}

function optionsOf(choice: ExportChoice): [string, string][] {
  return Object.entries(choice).filter(([, value]) => value);
}

function isArchive({ preset, select, tiles }: ExportChoice): boolean {
  return Boolean(preset || tiles || !select);
}

export function exportQuery(choice: ExportChoice): URLSearchParams {
  return new URLSearchParams([
    ...optionsOf(choice),
    ...(isArchive(choice) ? [['archive', 'true']] : []),
  ]);
}

/** The name, without a folder, of a single file's download. */
export function exportName(name: string, choice: ExportChoice): string {
  const extension = isArchive(choice) ? 'zip' : (choice.format ?? 'png').replace('png8', 'png');
  const suffix = choice.preset ?? (choice.select === 'height' ? undefined : choice.select);
  return `${name}${suffix ? `-${suffix}` : ''}.${extension}`;
}

/** One word for a POSIX shell. */
export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Keeps a file's name from reading as an option. */
function asPath(name: string): string {
  return name.startsWith('-') ? `./${name}` : name;
}

export function terraincCommand(name: string, choice: ExportChoice): string {
  const options = optionsOf(choice).flatMap(([key, value]) => [`--${key}`, value]);
  const output = isArchive(choice) ? `${name}/` : exportName(name, choice);
  return ['terrainc', asPath(`${name}.json`), ...options, '-o', asPath(output)]
    .map(quote)
    .join(' ');
}

/** The token is left to the environment, so that it never lands in a clipboard or a history. */
export function curlCommand(
  name: string,
  choice: ExportChoice,
  daemon: string,
  needsToken: boolean,
): string {
  const url = new URL(`v1/${isArchive(choice) ? 'jobs' : 'render'}?${exportQuery(choice)}`, daemon)
    .href;
  const output = isArchive(choice) ? [] : ['-o', asPath(exportName(name, choice))];
  const words = ['--data-binary', `@${name}.json`, url, ...output].map(quote);
  return [
    'curl --fail',
    ...(needsToken ? ['-H "Authorization: Bearer $TERRAIN_TOKEN"'] : []),
    ...words,
  ].join(' ');
}
