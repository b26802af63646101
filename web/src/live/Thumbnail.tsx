import { useEffect, useRef } from 'react';
import { until } from '../api/client';
import { fetchLayer, paintLayer, type Source } from './layers';
import { usePreview } from './preview';
import { Recent } from './recent';

const pictures = new Recent<ImageData | null>(600);
let queue = Promise.resolve();

/** Thumbnails are made one at a time, and only while the main preview has nothing to do. */
function enqueue(
  source: Source,
  side: number,
  signal: AbortSignal,
  show: (image: ImageData | null) => void,
) {
  const key = `${side} ${source.graph}`;
  const known = pictures.get(key);
  if (known !== undefined) {
    show(known);
    return;
  }
  queue = queue.then(async () => {
    await until(usePreview, ({ busy }) => !busy || signal.aborted);
    const image = await fetchLayer(source, side, signal).then(
      (layer) => paintLayer(layer, side, false),
      () => null,
    );
    if (!signal.aborted) {
      show(pictures.set(key, image));
    }
  });
}

/** A small picture, fetched once it scrolls into view. */
export function Thumbnail({ source, side = 128 }: { source: Source | undefined; side?: number }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const text = JSON.stringify(source);
  useEffect(() => {
    const element = canvas.current!;
    const controller = new AbortController();
    const show = (image: ImageData | null) => {
      element.width = image?.width ?? 1;
      element.height = image?.height ?? 1;
      element.dataset.state = image ? 'ready' : 'failed';
      if (image) {
        element.getContext('2d', { willReadFrequently: true })!.putImageData(image, 0, 0);
      }
    };
    const observer = new IntersectionObserver((entries) => {
      if (text && entries.some((entry) => entry.isIntersecting)) {
        observer.disconnect();
        enqueue(JSON.parse(text), side, controller.signal, show);
      }
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      controller.abort();
    };
  }, [text, side]);
  return (
    <canvas
      ref={canvas}
      className={`thumbnail ${source?.type ?? ''}`}
      width={1}
      height={1}
      aria-hidden
    />
  );
}
