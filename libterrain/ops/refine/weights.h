// The weights of `refine`, as the bytes of their file. training/weights.py writes it.
#pragma once

#include "ops/node.h"

// The first doubling has a network of its own, as has the second. The last serves all later ones.
enum { NETWORKS = 3, RESIDUAL_BLOCKS = 3 };

// A network's part of the file, layer by layer.
typedef struct {
    const unsigned char *bytes;
    size_t size;
    // Its place among the NETWORKS.
    int index;
    int channels;
    // In metres: the smallest cells that it was trained to split, and that any of the three was.
    double finest, finest_of_all;
    // Otherwise "auto" is a user's own style, at every slope.
    bool is_built_in;
} network;

// NULL in WebAssembly until its host has fetched them.
const unsigned char *built_in_weights(void);

network weights_network(const unsigned char *file, int index);
// Of a 3x3 convolution, with its biases.
int weights_of_layer(int inputs, int outputs);

// Reads and checks the file that the node's `weights` names, and adds it to the node's key. The
// result is from malloc().
unsigned char *weights_read(node *self, const node_loader *loader, terrain_error **error);
