// The rows that one work-item takes.
enum { STRIP_ROWS = 16 };
