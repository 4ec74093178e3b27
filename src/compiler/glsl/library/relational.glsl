// GLSL's comparisons of vectors.

genBVec lessThan(genVec a, genVec b) { return _less(a, b); }
genBVec lessThan(genIVec a, genIVec b) { return _less(a, b); }
genBVec lessThan(genUVec a, genUVec b) { return _less(a, b); }

genBVec greaterThan(genVec a, genVec b) { return _less(b, a); }
genBVec greaterThan(genIVec a, genIVec b) { return _less(b, a); }
genBVec greaterThan(genUVec a, genUVec b) { return _less(b, a); }

genBVec lessThanEqual(genVec a, genVec b);
genBVec lessThanEqual(genIVec a, genIVec b) { return _not(_less(b, a)); }
genBVec lessThanEqual(genUVec a, genUVec b) { return _not(_less(b, a)); }

genBVec greaterThanEqual(genVec a, genVec b) { return lessThanEqual(b, a); }
genBVec greaterThanEqual(genIVec a, genIVec b) { return lessThanEqual(b, a); }
genBVec greaterThanEqual(genUVec a, genUVec b) { return lessThanEqual(b, a); }

genBVec equal(genVec a, genVec b) { return _equal(a, b); }
genBVec equal(genIVec a, genIVec b);
genBVec equal(genUVec a, genUVec b);
genBVec equal(genBVec a, genBVec b);

genBVec notEqual(genVec a, genVec b) { return _not(equal(a, b)); }
genBVec notEqual(genIVec a, genIVec b) { return _not(equal(a, b)); }
genBVec notEqual(genUVec a, genUVec b) { return _not(equal(a, b)); }
genBVec notEqual(genBVec a, genBVec b) { return _not(equal(a, b)); }

genBVec not(genBVec x) { return _not(x); }

bool any(bvec2 x) { return x.x || x.y; }
bool any(bvec3 x) { return x.x || x.y || x.z; }
bool any(bvec4 x) { return x.x || x.y || x.z || x.w; }
bool all(genBVec x) { return !any(_not(x)); }

// These take scalars too.
genBType _less(genType a, genType b);
genBType _less(genIType a, genIType b);
genBType _less(genUType a, genUType b);
genBType _equal(genType a, genType b);
genBType _not(genBType x);
