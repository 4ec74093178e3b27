// GLSL's trigonometric and exponential functions.

genType radians(genType degrees) { return degrees * 0.017453292519943295; }
genType degrees(genType radians) { return radians * 57.29577951308232; }

genType sin(genType angle);
genType cos(genType angle);
genType tan(genType angle);
genType asin(genType x);
genType acos(genType x);
genType atan(genType y, genType x);
genType atan(genType slope) { return atan(slope, genType(1.0)); }

genType pow(genType x, genType y);
genType exp(genType x);
genType exp2(genType x);
genType log(genType x);
genType log2(genType x);
genType sqrt(genType x);
genType inversesqrt(genType x) { return 1.0 / sqrt(x); }
