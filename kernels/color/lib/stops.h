// A stop of a gradient is a value, red, green and blue in linear light, and alpha.
enum { STOP_SIZE = 5 };
