// What one work-item takes. On a GPU it is one column wide.
enum { STRIP_ROWS = 8, STRIP_COLUMNS = 1024 };
