// In cells. The radius of the widest bowl's rim.
enum { RADIUS = 12 };
// Surfaces that lie farther than this from the ground are not kept, and have no effect.
#define CLEARANCE 3.0f
