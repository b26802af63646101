#include "ops/field.h"

#include <assert.h>

field field_constant(window area, float value)
{
    return (field){.constant = value, .window = area, .planes = 1};
}

field field_layout(window area, int planes)
{
    int64_t pitch = divide_up(area.columns, FIELD_ALIGNMENT) * FIELD_ALIGNMENT;
    // Rows a multiple of 4 KiB apart would all compete for the same lines of a CPU's cache.
    pitch += pitch % 1024 == 0 && area.rows > 1 ? FIELD_ALIGNMENT : 0;
    return (field){
        .window = area, .pitch = pitch, .plane_stride = pitch * area.rows, .planes = planes};
}

size_t field_bytes(field layout)
{
    // With room for a vector that starts at the last sample.
    return (size_t)(layout.plane_stride * layout.planes + 2 * FIELD_ALIGNMENT) * sizeof(float);
}

field field_crop(field whole, window area)
{
    assert(window_contains(whole.window, area));
    whole.offset += (area.row - whole.window.row) * whole.pitch;
    whole.offset += whole.pitch ? area.column - whole.window.column : 0;
    whole.window = area;
    return whole;
}

field field_plane(field whole, int plane)
{
    whole.offset += plane * whole.plane_stride;
    whole.planes = 1;
    return whole;
}

device_region field_region(field samples)
{
    return (device_region){samples.buffer, (size_t)samples.offset * sizeof(float),
                           (size_t)samples.pitch * sizeof(float),
                           (size_t)samples.window.columns * sizeof(float),
                           (size_t)samples.window.rows};
}

void swap_fields(field *a, field *b)
{
    field first = *a;
    *a = *b;
    *b = first;
}
