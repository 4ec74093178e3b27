// Structs, and arrays with indices that are known only while running.
struct Inner { vec2 at; int tags[2]; };
struct Outer { Inner parts[2]; bool flag; };
struct { int only; } nameless = {3};

const int COUNT = 2 * int(sqrt(16.0));
const int PRIMES[COUNT] = {2, 3, 5, 7, 11, 13, 17, 19};
const vec2 GRID[3][3] = {{vec2(0, 1), vec2(2, 3), vec2(4, 5)},
                         {vec2(6, 7), vec2(8, 9), vec2(10, 11)},
                         {vec2(12, 13), vec2(14, 15), {16, 17}}};
const Inner INNERS[] = Inner[](Inner(vec2(1), int[](1, 2)), Inner(vec2(2), int[](3, 4)));
uniform float steps[7] = float[](1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0);
uniform ivec2 pairs[6] = {{0, 1}, {2, 3}, {4, 5}, {6, 7}, {8, 9}, {10, 11}};

void sort(inout int values[4]) {
    for (int i = 0; i < values.length(); i++) {
        int least = i;
        for (int j = i + 1; j < 4; j++)
            least = values[j] < values[least] ? j : least;

        int kept = values[i];
        values[i] = values[least];
        values[least] = kept;
    }
}

void test() {
    show(PRIMES[PRIMES[n]]);           // is 5 | 7 | 13 | 19
    show(GRID[n % 3][2 - n / 2]);      // is 4 5 | 10 11 | 14 15 | 2 3
    show(GRID[2][n % 3].yx[n / 2]);    // is 13 | 15 | 16 | 12
    show(INNERS[n / 2].tags[n % 2]);   // is 1 | 2 | 3 | 4
    show(steps[2 * n]);                // is 1 | 4 | 16 | 64
    show(pairs[5 - n]);                // is 10 11 | 8 9 | 6 7 | 4 5
    show(ivec4(PRIMES.length(), GRID[0].length(), mat2x3(0).length(), nameless.only)); // is 8 3 2 3

    Outer a = Outer(INNERS, true), b = a;
    b.parts[n % 2].tags[n / 2] = 2;
    show(a == b);                      // is 0 | 0 | 1 | 0
    show(b.parts[1].tags[n / 2]);      // is 3 | 2 | 4 | 2

    int values[4] = int[](5, 2 * n, 3, 1);
    sort(values);
    show(ivec4(values[0], values[1], values[2], values[3])); // is 0 1 3 5 | 1 2 3 5 | 1 3 4 5 | 1 3 5 6

    int i = n % 2;
    values[i++] += 10;
    show(ivec3(i, values[0], values[1])); // is 1 10 1 | 2 1 12 | 1 11 3 | 2 1 13
    show((n < 2 ? values : int[](9, 9, 9, 9))[3]); // is 5 | 5 | 9 | 9
}
