import { Copy, Download } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type FormEvent } from 'react';
import { messageOf, Refusal, token } from '../api/client';
import { cancelJob, followJob, isRunning, startJob, type Job } from '../api/routes';
import { Dialog } from '../controls/Dialog';
import { IconButton } from '../controls/IconButton';
import { formatNumber } from '../controls/numbers';
import { filesOf } from '../graph/attachments';
import { outputLink } from '../graph/links';
import { linkedPort } from '../graph/operators';
import { own } from '../graph/types';
import { sendable, useEditor } from '../state/editor';
import { notify } from '../state/workspace';
import {
  curlCommand,
  exportName,
  exportQuery,
  terraincCommand,
  type ExportChoice,
} from './commands';
import { download } from './transfer';

const PRESETS = {
  '': 'Plain files',
  unreal: 'Unreal',
  unity: 'Unity',
  terrain3d: 'Godot Terrain3D',
  blender: 'Blender',
  mujoco: 'MuJoCo',
  gazebo: 'Gazebo',
};
// These engines take only certain sizes, which a world's own resolution seldom is.
const PRESET_RESOLUTIONS: Record<string, string> = {
  unreal: '1009',
  unity: '1025',
  terrain3d: '1024',
  gazebo: '1025',
};
const FORMATS = {
  field: {
    png: 'PNG, 16-bit',
    png8: 'PNG, 8-bit',
    r16: 'Raw 16-bit',
    f32: 'Raw float',
    tif: 'GeoTIFF',
    exr: 'OpenEXR',
    asc: 'Esri ASCII grid',
    glb: 'glTF mesh',
    obj: 'OBJ mesh',
    stl: 'STL mesh',
  },
  colors: { png: 'PNG' },
  shapes: { geojson: 'GeoJSON', csv: 'CSV' },
};

function Command({ label, text }: { label: string; text: string }) {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      notify(`Copied the ${label} command.`);
    } catch {
      notify('The browser refused to copy. Select the command and copy it.', true);
    }
  };
  return (
    <div className="command">
      <code aria-label={`${label} command`}>{text}</code>
      <IconButton icon={Copy} label={`Copy as ${label}`} onClick={copy} />
    </div>
  );
}

function Progress({ job, file }: { job: Job; file: string }) {
  const { result } = job;
  return (
    <div className="job" role="status">
      {isRunning(job) && (
        <>
          <progress aria-label="Export progress" value={job.progress} />
          <span className="quiet">{job.activity || 'Waiting to start'}</span>
        </>
      )}
      {job.state === 'cancelled' && <span className="quiet">Cancelled.</span>}
      {job.error && <p className="problem">{new Refusal(job.error, 500).message}</p>}
      {result && (
        <p>
          <a href={result.url} download={file}>
            {file}
          </a>
          , {formatNumber(result.size / 1e6, 'MB')}
          {result.range &&
            `. Its codes span ${formatNumber(result.range[0])} to ${formatNumber(result.range[1])}.`}
        </p>
      )}
      {job.warnings.map((warning) => (
        <p key={warning} className="warning">
          {warning}
        </p>
      ))}
    </div>
  );
}

/** Follows one export, and downloads its result. */
function useExport() {
  const [run, setRun] = useState<{ job?: Job; file: string; error?: string }>({ file: '' });
  const report = useEffectEvent((job: Job) => {
    setRun({ job, file: run.file });
    if (job.result) {
      download(job.result.url, run.file);
    }
  });
  const events = run.job?.events;
  useEffect(() => (events ? followJob(events, report) : undefined), [events]);
  const start = (choice: ExportChoice) => {
    const file = exportName(useEditor.getState().name, choice);
    const explain = (error: unknown) =>
      error instanceof Refusal
        ? error.problems
            .map(({ pointer, message }) => (pointer ? `${pointer}: ${message}` : message))
            .join('\n')
        : messageOf(error);
    setRun({ file });
    startJob(sendable(), exportQuery(choice)).then(
      (job) => setRun({ job, file }),
      (error) => setRun({ file, error: explain(error) }),
    );
  };
  const cancel = () =>
    isRunning(run.job) && cancelJob(run.job!.id).catch((error) => notify(messageOf(error), true));
  return { ...run, start, cancel };
}

export function ExportDialog({ onClose }: { onClose: () => void }) {
  const { graph, name, levels, attachments } = useEditor();
  const [{ describe }] = levels;
  const files = filesOf(graph, attachments);
  const outputs = Object.keys(graph.outputs ?? {});
  const [form, setForm] = useState({
    preset: '',
    select: outputs.includes('height') ? 'height' : (outputs[0] ?? ''),
    format: 'png',
    resolution: '',
    tiles: '',
  });
  const { job, file, error, start, cancel } = useExport();
  const formats =
    FORMATS[
      linkedPort(graph, outputLink(own(graph.outputs, form.select)), describe)?.type ?? 'field'
    ];
  const format = form.format in formats ? form.format : Object.keys(formats)[0];
  const single = !form.preset && form.select ? { select: form.select, format } : {};
  const choice: ExportChoice = {
    preset: form.preset || undefined,
    ...single,
    resolution: form.resolution.trim(),
    tiles: form.tiles.trim(),
  };
  const bind = (key: keyof typeof form) => ({
    value: form[key],
    onChange: (event: { target: { value: string } }) =>
      setForm({ ...form, [key]: event.target.value }),
  });
  const pickPreset = (preset: string) => {
    const isTyped = !['', PRESET_RESOLUTIONS[form.preset]].includes(form.resolution);
    setForm({
      ...form,
      preset,
      resolution: isTyped ? form.resolution : (PRESET_RESOLUTIONS[preset] ?? ''),
    });
  };
  const submit = (event: FormEvent) => {
    event.preventDefault();
    start(choice);
  };
  return (
    <Dialog
      title="Export"
      className="export"
      onClose={() => {
        void cancel();
        onClose();
      }}
    >
      <form onSubmit={submit}>
        <fieldset className="presets" aria-label="Preset">
          {Object.entries(PRESETS).map(([preset, label]) => (
            <label key={preset}>
              <input
                type="radio"
                name="preset"
                onChange={() => pickPreset(preset)}
                value={preset}
                checked={form.preset === preset}
              />
              {label}
            </label>
          ))}
        </fieldset>
        <div className="fields">
          <label>
            Output
            <select
              {...bind('select')}
              value={form.preset ? '' : form.select}
              disabled={Boolean(form.preset)}
            >
              {outputs.map((output) => (
                <option key={output}>{output}</option>
              ))}
              <option value="">All outputs</option>
            </select>
          </label>
          <label>
            Format
            <select {...bind('format')} value={format} disabled={!choice.select}>
              {choice.select ? (
                Object.entries(formats).map(([key, label]) => (
                  <option key={key} value={key}>
                    {label}
                  </option>
                ))
              ) : (
                <option value={format}>Automatic</option>
              )}
            </select>
          </label>
          <label>
            Resolution
            <input {...bind('resolution')} placeholder="The world's; or 4096, 2017x1009" />
          </label>
          <label>
            Tiles
            <input {...bind('tiles')} placeholder="None; or 4x4" />
          </label>
        </div>
        <h3>The same from a terminal, once the graph is saved</h3>
        <Command label="terrainc" text={terraincCommand(name, choice)} />
        <Command label="curl" text={curlCommand(name, choice, location.href, token() !== null)} />
        {files.length > 0 && (
          <p className="warning">
            These commands also read {files.join(', ')}: terrainc beside the saved graph, and
            terraind under its --files.
          </p>
        )}
        {outputs.length === 0 && (
          <p className="problem">The graph has no outputs. Flag a node's port in the inspector.</p>
        )}
        {error && (
          <p className="problem" role="alert">
            {error}
          </p>
        )}
        {job && <Progress job={job} file={file} />}
        <footer>
          {isRunning(job) && (
            <button type="button" onClick={cancel}>
              Cancel
            </button>
          )}
          <IconButton
            icon={Download}
            label="Build and download"
            showLabel
            type="submit"
            className="primary"
            disabled={isRunning(job) || outputs.length === 0}
          />
        </footer>
      </form>
    </Dialog>
  );
}
