// Lengths and heights are in cells.
#include "erosion/lib/near.cl"
#include "lib/hash.cl"

// Slopes: of a slip face, and of the top of the still air behind a crest.
#define REPOSE 0.6f
#define LEE_SLOPE 0.25f
#define BACK_SLOPE 0.16f
// What the wind carries over level sand, and the share of any shortfall made up in a step.
#define STREAM 0.2f
#define UPTAKE 0.3f
// Cells between the gusts that raise the first mounds.
#define GUST_SIZE 9

// `column` and `row` lie at most one cell outside the grid.
INLINE floatN load_around(GRID, FIELD(samples), int column, int row)
{
    row = row < 0 ? ROWS - 1 : row < ROWS ? row : 0;
    if (column >= 0 && column + LANES <= COLUMNS) {
        return load_lanes(&CELL(samples, column, row));
    }
    intN x = column + LANE_INDEX;
    x = x < 0 ? (intN)(COLUMNS - 1) : x < COLUMNS ? x : (intN)0;
    return gather(samples, INDEX(samples, x, row));
}

#define AROUND(name, east, south) load_around(grid, PASS(name), column + (east), row + (south))
#define UPWIND(load, name)                                                                         \
    mixN(mixN(LOAD(name), load(name, back.x, 0), part.x),                                          \
         mixN(load(name, 0, back.y), load(name, back.x, back.y), part.x), part.y)

kernel void spread_sand(GRID, OUTPUT(ground), OUTPUT(sand), OUTPUT(gusts), FIELD(heights),
                        FIELD(depth), float cell, uint seed)
{
    EACH_VECTOR;
    intN x = (column + LANE_INDEX) / GUST_SIZE;
    int y = row / GUST_SIZE;
    floatN u = smoothN(to_floatN(column + LANE_INDEX - x * GUST_SIZE) / GUST_SIZE);
    floatN v = smoothN((float)(row - y * GUST_SIZE) / GUST_SIZE);
    floatN north =
        mixN(unit_random(hash_cell(seed, x, y)), unit_random(hash_cell(seed, x + 1, y)), u);
    floatN south =
        mixN(unit_random(hash_cell(seed, x, y + 1)), unit_random(hash_cell(seed, x + 1, y + 1)), u);
    STORE(gusts, 2.0f * mixN(north, south, v));
    STORE(ground, LOAD(heights) / cell);
    STORE(sand, or_zero(maxN(LOAD(depth), 0.0f)) / cell);
}

// Wind quickens up a gentle slope and over deep sand, which makes mounds grow. Past BACK_SLOPE it
// carries less, which keeps a dune's back gentle.
INLINE floatN wind_speed(floatN climb, floatN depth)
{
    return 1.0f + 2.3f * clampN(climb, -0.3f, BACK_SLOPE) + 0.12f * minN(depth, 6.0f) -
           1.5f * clampN(climb - BACK_SLOPE, 0.0f, 0.5f);
}

// `lee` is the depth of still air over the sand. A negative `force` lands all that flies.
kernel void blow_sand(GRID, OUTPUT(blown), OUTPUT(next_flying), OUTPUT(next_lee), FIELD(sand),
                      FIELD(flying), FIELD(lee), FIELD(ground), FIELD(gusts), float2 downwind,
                      float force)
{
    EACH_VECTOR;
    int2 back = (int2)(downwind.x > 0.0f ? -1 : 1, downwind.y > 0.0f ? -1 : 1);
    float2 part = fabs(downwind);
    floatN depth = LOAD(sand);
    floatN climb = (depth - UPWIND(AROUND, sand)) + or_zero(LOAD(ground) - UPWIND(NEAR, ground));
    floatN still = clampN(UPWIND(AROUND, lee) - climb - LEE_SLOPE, 0.0f, 4.0f);
    floatN arriving = UPWIND(AROUND, flying);
    floatN exposed = maxN(1.0f - 6.0f * still, 0.0f);
    floatN speed = wind_speed(climb, depth);
    floatN capacity = force * STREAM * exposed * speed * LOAD(gusts);
    floatN lifted = minN((capacity - arriving) * mixN(0.8f, UPTAKE, exposed), depth);
    lifted = force < 0.0f ? -arriving : lifted;
    STORE(blown, depth - lifted);
    STORE(next_flying, arriving + lifted);
    STORE(next_lee, still);
}

#define RISE_TO(east, south)                                                                       \
    ((AROUND(sand, east, south) - own) + or_zero(NEAR(ground, east, south) - LOAD(ground)))

// Sand creeps a little on any slope, which keeps crests from fraying.
INLINE floatN sand_from(floatN rise, floatN own, floatN other, float creep)
{
    return slide_in(rise, (1.0f - creep) * minN(absN(rise), REPOSE), own, other);
}

#define SAND_FROM(east, south)                                                                     \
    sand_from(RISE_TO(east, south), own, AROUND(sand, east, south), creep)

kernel void slide_sand(GRID, OUTPUT(next), FIELD(sand), FIELD(ground), float creep)
{
    EACH_VECTOR;
    floatN own = LOAD(sand);
    floatN gained = (SAND_FROM(1, 0) + SAND_FROM(-1, 0)) + (SAND_FROM(0, 1) + SAND_FROM(0, -1));
    STORE(next, maxN(own + gained, 0.0f));
}

kernel void sand_ports(GRID, OUTPUT(surface), OUTPUT(depth), FIELD(heights), FIELD(sand),
                       FIELD(mask), float cell)
{
    EACH_VECTOR;
    floatN height = LOAD(heights);
    floatN lying = maxN(LOAD(sand), 0.0f) * cell * clampN(LOAD(mask), 0.0f, 1.0f);
    STORE(surface, height + lying);
    STORE(depth, lying + (height - height));
}
