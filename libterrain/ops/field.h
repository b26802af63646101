// A view of samples on a device. It owns nothing: the call that handed it out keeps its buffer.
#pragma once

#include "device/device.h"
#include "ops/domain.h"

// Rows are padded to a multiple of this, so that the widest vector never writes into the next.
enum { FIELD_ALIGNMENT = 16 };

// Cells are 4 bytes: floats, or whatever an operator keeps in its scratch. A colour has four
// planes of them, and positions have four: the low and high halves of x, then of y.
typedef struct {
    // NULL if every sample is `constant`, and for an output that nobody wants.
    device_buffer *buffer;
    float constant;
    window window;
    // In cells: to the first sample, between rows, and between planes.
    int64_t offset, pitch, plane_stride;
    int planes;
} field;

field field_constant(window area, float value);
// The layout of a fresh field, without its buffer.
field field_layout(window area, int planes);
size_t field_bytes(field layout);
// `area` lies within the field's window.
field field_crop(field whole, window area);
field field_plane(field whole, int plane);
// The first plane's rows. The field is not constant.
device_region field_region(field samples);
void swap_fields(field *a, field *b);
