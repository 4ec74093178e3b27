// Labels, falling through, and jumps out of a switch.
const int ONE = 1;

int classify(uint x) {
    switch (x) {
    case 0u:
        return 100;
    default:
        x *= 10u;
    case 2u:
        if (x > 20u)
            break;
        return int(x) + 1;
    }
    return -1;
}

void test() {
    show(classify(uint(n))); // is 100 | 11 | 3 | -1

    int trail = 0;
    switch (n) {
    case ONE - 1:
        trail += 1;
    case ONE:
    case 7:
        int local = 10;
        trail += local;
        break;
    case 2:
        local = 500;
        trail += local;
    }
    show(trail); // is 11 | 10 | 500 | 0

    trail = 0;
    for (int i = 0; i < 3; i++) {
        switch (i + n) {
        case 1:
            continue;
        case 2:
            for (;;)
                break;
            switch (i) {
            case 0:
                break;
            default:
                trail += 100;
            }
            trail += 10;
            break;
        }
        trail++;
    }
    show(trail); // is 112 | 112 | 13 | 3

    switch (trail++) {}
    show(trail); // is 113 | 113 | 14 | 4
}
