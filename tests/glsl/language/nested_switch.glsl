// Only on mote: a `continue` passes through two switches to its loop, which Mesa 22 gets wrong.
void test() {
    int trail = 0, i = 0;
    while (i++ < 3) {
        switch (n / 2) {
        case 0:
            switch (i + n) {
            case 2:
                continue;
            case 3:
                trail += 100;
            }
            trail += 10;
        }
        trail += i;
    }
    show(trail); // is 124 | 125 | 6 | 6
}
