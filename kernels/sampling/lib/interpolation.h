typedef enum { OP_CUBIC, OP_LINEAR, OP_NEAREST } op_interpolation;
