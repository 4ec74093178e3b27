// GLSL's common functions. One without a body is an IR operation: see
// compiler/glsl/lower/primitives.c.

genType abs(genType x);
genType floor(genType x);
genType fract(genType x);
genType roundEven(genType x);

genType round(genType x) { return roundEven(x); }
genType ceil(genType x) { return -floor(-x); }
genType trunc(genType x) { return mix(floor(x), ceil(x), _less(x, genType(0.0))); }
genType sign(genType x) { return genType(_less(genType(0.0), x)) - genType(_less(x, genType(0.0))); }

genIType abs(genIType x) { return max(x, -x); }
genIType sign(genIType x) { return clamp(x, -1, 1); }

genType mod(genType x, genType y) { return x - y * floor(x / y); }
genType mod(genType x, float y) { return x - y * floor(x / y); }

genType modf(genType x, out genType whole) {
    whole = trunc(x);
    return x - whole;
}

genType min(genType x, genType y);
genType min(genType x, float y);
genType max(genType x, genType y);
genType max(genType x, float y);
genIType min(genIType x, genIType y);
genIType min(genIType x, int y);
genIType max(genIType x, genIType y);
genIType max(genIType x, int y);

genUType min(genUType x, genUType y) { return mix(y, x, _less(x, y)); }
genUType max(genUType x, genUType y) { return mix(x, y, _less(x, y)); }
genUVec min(genUVec x, uint y) { return min(x, genUVec(y)); }
genUVec max(genUVec x, uint y) { return max(x, genUVec(y)); }

genType clamp(genType x, genType low, genType high) { return min(max(x, low), high); }
genType clamp(genType x, float low, float high) { return min(max(x, low), high); }
genIType clamp(genIType x, genIType low, genIType high) { return min(max(x, low), high); }
genIType clamp(genIType x, int low, int high) { return min(max(x, low), high); }
genUType clamp(genUType x, genUType low, genUType high) { return min(max(x, low), high); }
genUType clamp(genUType x, uint low, uint high) { return min(max(x, low), high); }

genType mix(genType x, genType y, genBType choose_y) { return _select(choose_y, y, x); }
genIType mix(genIType x, genIType y, genBType choose_y) { return _select(choose_y, y, x); }
genUType mix(genUType x, genUType y, genBType choose_y) { return _select(choose_y, y, x); }
genBType mix(genBType x, genBType y, genBType choose_y) { return _select(choose_y, y, x); }

genType mix(genType x, genType y, genType t);
genType mix(genType x, genType y, float t);

genType step(genType edge, genType x) { return mix(genType(1.0), genType(0.0), _less(x, edge)); }
genVec step(float edge, genVec x) { return step(genVec(edge), x); }

genType smoothstep(genType low, genType high, genType x) {
    genType t = clamp((x - low) / (high - low), 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

genVec smoothstep(float low, float high, genVec x) {
    return smoothstep(genVec(low), genVec(high), x);
}

// Rounded twice, as a * b + c is.
genType fma(genType a, genType b, genType c) { return a * b + c; }

genBType isnan(genType x) { return _not(_equal(x, x)); }
genBType isinf(genType x) { return _equal(abs(x), genType(uintBitsToFloat(0x7f800000u))); }

genIType floatBitsToInt(genType x);
genUType floatBitsToUint(genType x);
genType intBitsToFloat(genIType x);
genType uintBitsToFloat(genUType x);

genType _select(genBType condition, genType a, genType b);
genIType _select(genBType condition, genIType a, genIType b);
genUType _select(genBType condition, genUType a, genUType b);
genBType _select(genBType condition, genBType a, genBType b);
