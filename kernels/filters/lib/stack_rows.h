enum { STACK_ROWS = 4 };
