import { Navigation2 } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { IconButton } from '../controls/IconButton';
import { usePreview } from '../live/preview';
import { usePreferences } from '../state/workspace';
import { ScaleBar } from './ScaleBar';
import { TerrainScene } from './scene';
import { useSea } from './sea';

export function View3D() {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [scene, setScene] = useState<TerrainScene | null>();
  const [{ metresPerPixel, bearing }, setView] = useState({ metresPerPixel: 0, bearing: 0 });
  const picture = usePreview((state) => state.picture);
  const { sunBearing, sunHeight, exaggeration, natural } = usePreferences();
  const sea = useSea();

  useEffect(() => {
    try {
      const made = new TerrainScene(canvas.current!, (metresPerPixel, bearing) =>
        setView({ metresPerPixel, bearing }),
      );
      setScene(made);
      return () => made.dispose();
    } catch {
      setScene(null);
    }
  }, []);
  useEffect(
    () =>
      picture ? scene?.setTerrain(picture.terrain, picture.extent, picture.drape) : scene?.clear(),
    [scene, picture],
  );
  useEffect(() => {
    // A mask reads best on plain grey, with no water over it.
    const isMask = picture?.layer.kind === 'values';
    scene?.setLook({
      sunBearing,
      sunHeight,
      exaggeration,
      natural: natural && !isMask,
      drained: isMask,
      sea,
    });
  }, [scene, picture, sunBearing, sunHeight, exaggeration, natural, sea]);

  return (
    <div className="view">
      <canvas
        ref={canvas}
        tabIndex={0}
        aria-label="3D view. Arrow keys pan, and with Shift they orbit."
      />
      {scene === null && (
        <p className="hint">This browser offers no WebGL 2. The map still works.</p>
      )}
      {picture && scene && (
        <div className="overlay bottom">
          <ScaleBar metresPerPixel={metresPerPixel} />
          <div className="pill end">
            <IconButton
              icon={Navigation2}
              label="Reset the camera"
              style={{ rotate: `${-bearing}deg` }}
              onClick={() => scene.resetCamera()}
            />
          </div>
        </div>
      )}
    </div>
  );
}
