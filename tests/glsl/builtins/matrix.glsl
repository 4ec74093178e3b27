// Tolerance: 2e-6
#define SHOW(m) for (int k = 0; k < (m).length(); k++) show((m)[k])
#define JOIN(a, b, c, d) a##b##c##d
#define MATRIX(columns, rows) JOIN(mat, columns, x, rows)
#if SIZE > 1
MATRIX(2, SIZE) two = MATRIX(2, SIZE)(a, b);
MATRIX(3, SIZE) three = MATRIX(3, SIZE)(b, c, a);
MATRIX(4, SIZE) four = MATRIX(4, SIZE)(c, a, b, c - a);
MATRIX(SIZE, SIZE) square = MATRIX(SIZE, SIZE)(four) + MATRIX(SIZE, SIZE)(17);
vec4 w = floats(4u);
show(two * w.xy + three * w.xyz + four * w);
show(vec4(c * two, 0, 0) + vec4(a * three, 0) + b * four);
SHOW(matrixCompMult(two, two - s));
SHOW(matrixCompMult(three, -three));
SHOW(matrixCompMult(four, four / 2.0));
SHOW(outerProduct(a, w.xy));
SHOW(outerProduct(a, w.xyz));
SHOW(outerProduct(a, w));
SHOW(transpose(two) * three);
SHOW(transpose(three) * four);
SHOW(transpose(four));
SHOW(inverse(square) * 17.0);
SHOW(mat4(two));
show(determinant(square));
square *= square;
a *= square;
show(a / 256.0);
show(square[n % SIZE][n / 4 % SIZE]);
#endif
