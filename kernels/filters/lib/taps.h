// The radius in samples of the widest disc that is read in full, and the samples within it.
enum { WIDEST_DISC = 4, MOST_TAPS = 49 };
