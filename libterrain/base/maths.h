// Host maths for anything that feeds a result. libm's transcendentals differ between systems in
// their last bits; these use only exactly rounded operations, and are within 10^-13.
#pragma once

#define PI 3.14159265358979323846

// Exact at multiples of 90 degrees.
double sin_degrees(double degrees);
double cos_degrees(double degrees);
double tan_degrees(double degrees);
double atan2_degrees(double y, double x);

double exp2_portable(double x);
// These two take a positive number.
double log2_portable(double x);
double pow_portable(double base, double exponent);
