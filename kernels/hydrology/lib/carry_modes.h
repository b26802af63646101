typedef enum { SUM, FALLING_LEAST } carry_mode;
