// Branches, loops and jumps, which differ from sample to sample.
int calls = 0;

bool counted(bool value) {
    calls++;
    return value;
}

int firstSquareAbove(int limit) {
    for (int i = 0;; i++)
        for (int j = 0; j <= i; j++)
            if (i == j && i * j > limit)
                return i;
}

int collatz(int x) {
    int steps = 0;
    while (x != 1) {
        x = x % 2 == 0 ? x / 2 : 3 * x + 1;
        ++steps;
    }
    return steps;
}

void test() {
    if (n == 0)
        show(10); // is 10 | - | - | -
    else if (n < 3)
        show(n); // is - | 1 | 2 | -
    else
        show(-1); // is - | - | - | -1

    show(firstSquareAbove(20 * n)); // is 1 | 5 | 7 | 8
    show(collatz(n + 26));          // is 10 | 111 | 18 | 18

    for (int i = 0; i < 100; i++) {
        if (i == 1)
            continue;
        if (i > n)
            break;
        show(i); // is 0 | 0 | 0, 2 | 0, 2, 3
    }

    int rounds = 0;
    do {
        if (++rounds == 1)
            continue;
    } while (rounds < n);
    show(rounds); // is 1 | 1 | 2 | 3

    int total = 0;
    for (int i = 0, j = 40; i < j; i++, j--)
        for (int k = 0; k < 40; k++)
            for (int l = 0; l < 40; l++)
                total += n;
    show(total); // is 0 | 32000 | 64000 | 96000

    while (bool more = rounds < 3)
        rounds += int(more) * 2;
    show(rounds); // is 3 | 3 | 4 | 3

    show(counted(n > 0) && counted(n > 1) || counted(n == 0)); // is 1 | 0 | 1 | 1
    show(calls);                                               // is 2 | 3 | 2 | 2
    show(n > 1 ? calls++ : calls--);                           // is 2 | 3 | 2 | 2
    show(calls);                                               // is 1 | 2 | 3 | 3

    if (n == 2)
        return;
    show(n); // is 0 | 1 | - | 3
}
