#include "support/gas.h"
TEST(t) {
    const char *cases[][2] = {
        {"cells: [32,32,32]", ""},
        {"cells: [32,32,32], wrap: closed", ""},
        {"cells: [32,32,32], wrap: repeat", ""},
        {"cells: [32,32,32], wrap: zero", ""},
        {"cells: [33,25,19]", ""},
        {"cells: [33,25,19], wrap: closed", ""},
        {"cells: [33,25,19], wrap: repeat", ""},
        {"cells: [256,256]", ""},
        {"cells: [257,151]", ""},
        {"cells: [300,20], wrap: closed", ""},
        {"cells: [300,20]", ""},
        {"cells: [64,64,6]", ""},
        {"cells: [32,32,32], size: [1,2,1]", ""},
        {"cells: [32,32,32], size: [4,4,1]", ""},
        {"cells: [64,64], size: [4,1], wrap: closed", ""},
        {"cells: [32,32,32], size: [1,1.15,1.15]", ""},
        {"cells: [32,32,32]", "collide_sphere: {radius: 6},"},
        {"cells: [32,32,32], wrap: closed", "collide_sphere: {radius: 6},"},
        {"cells: [32,32,32]", "collide_box: {size: [20,0.1,20]},"},
        {"cells: [32,32,32]", "collide_plane: {position: [0,-9,0]},"},
        {"cells: [32,32,32]", "collide_sphere: {radius: 14, container: true},"},
        {"cells: [128,128]", "collide_box: {size: [90,0.1,20]},"},
        {"cells: [128,128]", "collide_sphere: {radius: 20},"},
        {"cells: [128,128], wrap: closed",
         "collide_box: {size: [130,0.1,20], position: [5,0.3,0]},"},
        {"cells: [128,128], wrap: closed", "collide_box: {size: [130,20,20], position: [4,0,0]},"},
    };
    for (int i = 16; i < COUNT_OF(cases); i++) {
        printf("%s %s:", cases[i][0], cases[i][1]);
        const char *k[] = {"", "cycles: 8"};
        for (int c = 0; c < 2; c++) {
            printf(" %.5f", divergence_left(cases[i][0], cases[i][1], k[c], NULL));
        }
        puts("");
    }
}
int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(t)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
