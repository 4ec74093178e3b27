// Only on mote's CPU: TouchDesigner's noises, in more loop iterations than llvmpipe allows a
// shader.
void test() {
    // Noise has mote's values, so only its range and its smoothness are TouchDesigner's.
    vec3 lowest = vec3(0), highest = vec3(0), steepest = vec3(0), last;
    for (int i = 0; i < 4000; i++) {
        vec4 p = vec4(0.011, 0.007, 0.005, 0.003) * float(i) + 0.3;
        vec3 now = n < 2 ? vec3(TDSimplexNoise(p.xy), TDSimplexNoise(p.xyz), TDSimplexNoise(p))
                         : vec3(TDPerlinNoise(p.xy), TDPerlinNoise(p.xyz), TDPerlinNoise(p));
        lowest = min(lowest, now);
        highest = max(highest, now);
        steepest = i > 0 ? max(steepest, abs(now - last)) : steepest;
        last = now;
    }
    show(lessThan(abs(vec3(0.65) - highest), vec3(0.35))); // is 1 1 1
    show(lessThan(abs(vec3(0.65) + lowest), vec3(0.35)));  // is 1 1 1
    show(lessThan(steepest, vec3(0.15)));                  // is 1 1 1
}
