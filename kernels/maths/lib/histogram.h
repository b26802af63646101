// Between the world's lowest and highest values.
enum { BINS = 4096 };
