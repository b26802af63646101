// The squared distance to one column's nearest sample of the other side.
typedef struct {
    int column;
    float gap;
    // It undercuts the one before from `rise / stride` columns east of its own. Reckoned so,
    // rounding errs by a share of the distance, not of the world.
    float rise, stride;
} parabola;
