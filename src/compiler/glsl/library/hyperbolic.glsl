// GLSL's hyperbolic functions. Near 0 the usual formulas cancel, so series stand in for them.

genType _withSignOf(genType size, genType x) { return mix(size, -size, _less(x, genType(0.0))); }

genType sinh(genType x) {
    genType s = x * x;
    genType series = x + x * s * (1.0 / 6.0 + s * (1.0 / 120.0 + s * (1.0 / 5040.0)));
    return mix(0.5 * (exp(x) - 1.0 / exp(x)), series, _less(s, genType(0.25)));
}

genType cosh(genType x) { return 0.5 * (exp(abs(x)) + 1.0 / exp(abs(x))); }

genType tanh(genType x) {
    genType s = x * x;
    genType series = x + x * s * (-1.0 / 3.0 + s * (2.0 / 15.0 + s * (-17.0 / 315.0)));
    genType size = 1.0 - 2.0 / (exp(2.0 * abs(x)) + 1.0);
    return mix(_withSignOf(size, x), series, _less(s, genType(0.04)));
}

// log(1 + x), corrected for the rounding of the sum (Goldberg, "What Every Computer Scientist
// Should Know About Floating-Point Arithmetic", 1991).
genType _log1p(genType x) {
    genType sum = 1.0 + x;
    genType corrected = mix(log(sum) * (x / (sum - 1.0)), log(sum), isinf(sum));
    return mix(corrected, x, _equal(sum, genType(1.0)));
}

// Past 10,000 the 1 under the root no longer counts, and the square could overflow.
genType asinh(genType x) {
    genType a = abs(x);
    genType near = _log1p(a + a * a / (1.0 + sqrt(a * a + 1.0)));
    return _withSignOf(mix(log(a) + 0.69314718, near, _less(a, genType(1e4))), x);
}

genType acosh(genType x) {
    genType near = _log1p(x - 1.0 + sqrt((x - 1.0) * (x + 1.0)));
    return mix(log(x) + 0.69314718, near, _less(x, genType(1e4)));
}

genType atanh(genType x) { return _withSignOf(0.5 * _log1p(2.0 * abs(x) / (1.0 - abs(x))), x); }
