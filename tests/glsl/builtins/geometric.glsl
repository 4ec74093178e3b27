// Tolerance: 1e-5
show(length(a));
show(distance(a, b));
show(dot(a, b));
show(normalize(a));
show(faceforward(a, b, c));
show(reflect(a, normalize(b)));
show(refract(normalize(a), normalize(b), 0.75));
show(refract(normalize(a), normalize(b), 1.0 + abs(s)) * 0.1);
#if SIZE == 3
show(cross(a, b));
#endif
#if SIZE > 1
genType x = floor(a), y = floor(b);
genIType k = i >> 30, l = j >> 30;
genUType m = u & 0x80000001u, o = v & 0x80000001u;
#define ALL_TYPES(f) genIType(f(x, y)) + 2 * genIType(f(k, l)) + 4 * genIType(f(m, o))
show(ALL_TYPES(lessThan));
show(ALL_TYPES(lessThanEqual));
show(ALL_TYPES(greaterThan));
show(ALL_TYPES(greaterThanEqual));
show(ALL_TYPES(equal));
show(ALL_TYPES(notEqual));
show(equal(p, q));
show(notEqual(p, q));
show(not(p));
show(bvec2(any(p), all(p)));
#endif
