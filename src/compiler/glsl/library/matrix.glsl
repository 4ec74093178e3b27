// GLSL's matrix functions.

genMat matrixCompMult(genMat a, genMat b) {
    for (int c = 0; c < a.length(); c++)
        a[c] *= b[c];
    return a;
}

genMat outerProduct(genColumn column, genRow row) {
    genMat product;
    for (int c = 0; c < row.length(); c++)
        product[c] = column * row[c];
    return product;
}

genTranspose transpose(genMat m) {
    genTranspose flipped;
    for (int c = 0; c < m.length(); c++)
        for (int r = 0; r < flipped.length(); r++)
            flipped[r][c] = m[c][r];
    return flipped;
}

// At right angles to three vectors, and its dot product with v is the determinant of (v, a, b, c).
vec4 _cross(vec4 a, vec4 b, vec4 c) {
    vec3 normal = cross(b.xyz, c.xyz);
    vec3 moment = b.xyz * c.w - c.xyz * b.w;
    return vec4(cross(a.xyz, moment) + normal * a.w, -dot(a.xyz, normal));
}

float determinant(mat2 m) { return m[0].x * m[1].y - m[1].x * m[0].y; }
float determinant(mat3 m) { return dot(m[0], cross(m[1], m[2])); }
float determinant(mat4 m) { return dot(m[0], _cross(m[1], m[2], m[3])); }

mat2 inverse(mat2 m) { return mat2(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1.0 / determinant(m)); }

mat3 inverse(mat3 m) {
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return transpose(cofactors) * (1.0 / determinant(m));
}

mat4 inverse(mat4 m) {
    mat4 cofactors = mat4(_cross(m[1], m[2], m[3]), -_cross(m[0], m[2], m[3]),
                          _cross(m[3], m[0], m[1]), -_cross(m[2], m[0], m[1]));
    return transpose(cofactors) * (1.0 / determinant(m));
}
