#include "ops/shapes/levels.h"

#include <math.h>
#include <stdlib.h>

// Of a river across level ground, so that no stretch of it is still.
static const double least_fall = 2e-4;

// Spans each run of missing heights in a straight line, as a bridge would.
static void span_gaps(course line)
{
    for (size_t start = 0, end = 0; start < line.count; start = ++end) {
        while (end < line.count && isnan(line.vertices[end].height)) {
            end++;
        }
        float after = end < line.count ? line.vertices[end].height : 0;
        float before = start ? line.vertices[start - 1].height : after;
        after = end < line.count ? after : before;
        for (size_t i = start; i < end; i++) {
            line.vertices[i].height =
                before + (after - before) * (float)(i - start + 1) / (float)(end - start + 1);
        }
    }
}

// Lowers values as little as it takes for none to rise faster than the grade.
static void limit_rise(course road, double *values, double grade)
{
    size_t count = road.count, steps = road.closed ? 2 * count : count - 1;
    for (size_t i = 0; count > 1 && i < 2 * steps; i++) {
        size_t from = (i < steps ? i : 2 * steps - i) % count;
        size_t to = (i < steps ? i + 1 : 2 * steps - i - 1) % count;
        double rise = grade * vertex_distance(road.vertices[from], road.vertices[to]);
        values[to] = fmin(values[to], values[from] + rise);
    }
}

static bool is_fixed(course road, size_t index)
{
    return road.is_pinned[index] || (!road.closed && (index == 0 || index == road.count - 1));
}

// Four lines hold the grade: one that only cuts, one that only fills, and the highest and lowest
// that reach every pin. Means, minima and maxima of such lines hold it too. The second of each pair
// is kept upside down, so that limit_rise() makes all four.
static double grade_road(course road, double grade, double *lines)
{
    double *cut = lines, *fill = cut + road.count, *highest = fill + road.count;
    double *lowest = highest + road.count, miss = 0;
    for (size_t i = 0; i < road.count; i++) {
        fill[i] = -cut[i];
        highest[i] = is_fixed(road, i) ? road.vertices[i].height : INFINITY;
        lowest[i] = is_fixed(road, i) ? -road.vertices[i].height : INFINITY;
    }
    for (size_t line = 0; line < 4; line++) {
        limit_rise(road, lines + line * road.count, grade);
    }
    for (size_t i = 0; i < road.count; i++) {
        double level = fmin(fmax((cut[i] - fill[i]) / 2, -lowest[i]), highest[i]);
        if (-lowest[i] > highest[i]) {
            level = (highest[i] - lowest[i]) / 2;
        }
        miss = fmax(miss, is_fixed(road, i) ? fabs(level - road.vertices[i].height) : 0);
        road.vertices[i].height = (float)level;
    }
    return miss;
}

// The smoothed heights, with room for `copies` of them in all; NULL if there is no memory.
static double *smoothed_heights(course line, double smoothing, size_t copies)
{
    double *heights = malloc(copies * line.count * sizeof *heights);
    for (size_t i = 0; heights && i < line.count; i++) {
        heights[i] = line.vertices[i].height;
    }
    double length = polyline_length((polyline){line.vertices, line.count, line.closed});
    double sigma = length > 0 ? smoothing / 2 * (double)line.count / length : 0;
    if (heights && !series_smooth(heights, line.count, line.closed, sigma)) {
        free(heights);
        return NULL;
    }
    return heights;
}

bool level_road(course road, double grade, double smoothing, double *miss)
{
    span_gaps(road);
    double *lines = smoothed_heights(road, smoothing, 4);
    if (!lines) {
        return false;
    }
    *miss = fmax(*miss, grade_road(road, grade, lines));
    free(lines);
    return true;
}

bool level_river(course river, double smoothing)
{
    span_gaps(river);
    shape_vertex *vertices = river.vertices;
    bool is_backwards = vertices[0].height < vertices[river.count - 1].height;
    for (size_t i = 0; is_backwards && i < river.count / 2; i++) {
        shape_vertex swapped = vertices[i];
        vertices[i] = vertices[river.count - 1 - i];
        vertices[river.count - 1 - i] = swapped;
    }
    double level = vertices[0].height;
    for (size_t i = 1; i < river.count; i++) {
        double fall = least_fall * vertex_distance(vertices[i - 1], vertices[i]);
        level = fmin(level - fall, vertices[i].height);
        vertices[i].height = (float)level;
    }
    river.closed = false;
    double *smoothed = smoothed_heights(river, smoothing, 1);
    if (!smoothed) {
        return false;
    }
    for (size_t i = 0; i < river.count; i++) {
        vertices[i].height = (float)smoothed[i];
    }
    free(smoothed);
    return true;
}
