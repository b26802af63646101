import { formatLength, roundStep } from '../controls/numbers';

const LONGEST_PIXELS = 140;

export function ScaleBar({ metresPerPixel }: { metresPerPixel: number }) {
  const metres = roundStep(metresPerPixel * LONGEST_PIXELS);
  return (
    metres > 0 && (
      <div className="scale-bar" style={{ width: metres / metresPerPixel }}>
        {formatLength(metres)}
      </div>
    )
  );
}
