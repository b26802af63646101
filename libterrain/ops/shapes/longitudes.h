// Lines and outlines in a world of degrees. Each vertex arrives on the turn of the globe that is
// nearest to the world, which would tear a shape that crosses the meridian opposite its middle, and
// draw the torn edge right across the world.
#pragma once

#include "io/shapes.h"
#include "ops/earth.h"

// Puts together again the parts of the vertices from `first` on. `longitudes` are those that the
// file gave them, or NULL if it is projected. A shape that runs off one end of a global grid is
// added again at the other, with SHAPE_ID_REPEATS.
void longitudes_mend(shapes_builder *all, size_t first, const double *longitudes,
                     const world *place);
