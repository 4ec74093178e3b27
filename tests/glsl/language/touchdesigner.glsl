// Only on mote: TouchDesigner's functions.
#version 460
#extension GL_GOOGLE_include_directive : enable
layout(local_size_x = 8, local_size_y = (1)) in;

const vec3 X = vec3(1, 0, 0), Y = vec3(0, 1, 0), Z = vec3(0, 0, 1);

void test() {
    float quarter = radians(90.0 + float(n / 4));
    show(TDRotateX(quarter) * vec3(1, 2, 3));                     // is 1 -3 2
    show(TDRotateY(quarter) * vec3(1, 2, 3));                     // is 3 2 -1
    show(TDRotateZ(quarter) * vec3(1, 2, 3));                     // is -2 1 3
    show(TDRotateOnAxis(radians(120.0), normalize(vec3(1))) * vec3(1, 2, 3)); // is 3 1 2
    show(TDRotateToVector(5.0 * X, vec3(1, 2, 0)) * vec3(1, 2, 3)); // is 3 2 -1
    show(TDRotateToVector(Y, Y) * Z);                             // is 0 1 0
    show(determinant(TDRotateToVector(Y, Y)));                    // is 1
    show(TDCreateRotMatrix(X, Y) * vec3(1, 2, 3));                // is -2 1 3
    show(TDCreateRotMatrix(Y, vec3[](Y, -Y, Z, vec3(0.6, 0, -0.8))[n]) * Y); // is 0 1 0 | 0 -1 0 | 0 0 1 | 0.6 0 -0.8
    show(determinant(TDCreateRotMatrix(Z, -Z)));                  // is 1
    show(TDTranslate(1, 2, 3) * vec4(TDScale(2, 3, 4) * vec3(1), 1)); // is 3 5 7 1

    show(TDHSVToRGB(vec3(float(n) / 4.0, 0.5, 0.8))); // is 0.8 0.4 0.4 | 0.6 0.8 0.4 | 0.4 0.8 0.8 | 0.6 0.4 0.8
    show(TDRGBToHSV(vec3[](vec3(0.8, 0.4, 0.6), vec3(0.6, 0.8, 0.4), vec3(0.6, 0.4, 0.8), vec3(0))[n])); // is 0.9166667 0.5 0.8 | 0.25 0.5 0.8 | 0.75 0.5 0.8 | 0 0 0

    show(TDCreateTBNMatrix(Y, X, n < 2 ? 1.0 : -1.0) * vec3(1, 2, 3)); // is 1 3 -2 | 1 3 -2 | 1 3 2 | 1 3 2
    show(TDEquirectangularToCubeMap(vec2(0.25 * float(n), 0.5))); // is 1 0 0 | 0 0 1 | -1 0 0 | 0 0 -1
    show(TDEquirectangularToCubeMap(vec2(0.125, 0.75)));          // is 0.5 0.7071068 0.5
    float bias = 9.0;
    show(TDCubeMapToEquirectangular(vec3[](vec3(0, 1, 1) * sqrt(0.5), -X, -Z, vec3(0.5, -sqrt(0.5), 0.5))[n], bias)); // is 0.25 0.75 | 0.5 0.5 | 0.75 0.5 | 0.125 0.25
    show(bias);                                                   // is 0
    show(TDSineLookup(vec4(-1, 1.0 / 3.0, 0.5, 2)[n]));           // is 0 | 0.25 | 0.5 | 1

    float x = 3.5 * float(n) - 1.5;
    show(TDRemap(x, 0.0, 2.0, 10.0, 20.0));                   // is 2.5 | 20 | 37.5 | 55
    show(TDRemap(vec2(1), vec2(0), vec2(2, 4), vec2(0), vec2(8))); // is 4 2
    show(TDLoop(x, 1.0, 4.0));                                // is 1.5 | 2 | 2.5 | 3
    show(TDZigZag(x, 1.0, 4.0));                              // is 3.5 | 2 | 2.5 | 3
    show(TDAverage(x, 0.5));                                  // is -0.5 | 1.25 | 3 | 4.75

    show(uvec4(TDNumElements(), TDInputNumPoints(), TDInputNumElements(), TDInputNumPoints(n))); // is 192 192 192 192 | 192 192 192 0
    show(ivec4(P.length(), oTDPoint_mass.length(), P[TDIndex()].length(), P.xy.length())); // is 192 192 3 2
    show(gl_GlobalInvocationID.x == TDIndex()); // is 1
}
