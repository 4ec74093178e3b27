void main() { break; } // error: outside any loop

void main() { switch (1) { case 1: continue; } } // error: outside any loop

void main() { switch (1.0) { case 1: break; } } // error: an int or a uint

void main() { switch (1) { case 1: case 2 - 1: break; } } // error: already has this case

void main() { switch (1) { default: default: break; } } // error: already has this default

void main() { int i = 1; switch (1) { case i: break; } } // error: a constant int

void main() { int i; switch (1) { i = 2; case 1: break; } } // error: expected "case"

void main() { switch (1) { case 1: if (true) { case 2: break; } } } // error: cannot stand here

void main() { if (1) {} } // error: expected bool, not int

void main() { while (bvec2(true)) {} } // error: expected bool, not bvec2

void main() { for (int i = 0; i < 2; i++) {} i = 1; } // error: no variable "i"

void main() { for (int i = 0; i < 2; i++) { int i; } } // error: already declared

void main() {
    float x = 1.0 // error: expected ";"
}
