// Square tiles as 8-bit PNG, with no colour chunk that a browser might apply to the heights.
#pragma once

#include "work/tile.h"

bool tile_png_heights(const float *heights, int size, tile_encoding encoding, buffer *into,
                      json_t **problem);
// Warns of heights that the encoding cannot hold.
void tile_png_check_heights(const build *source, const float *heights, int size,
                            tile_encoding encoding);
bool tile_png_colors(const float *rgba, int size, buffer *into, json_t **problem);
