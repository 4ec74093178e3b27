int f(int x) { return x > 0 ? f(x - 1) : 0; } // absent: "f" calls itself
void main() { f(3); }

int never(int x) { return never(x); } // absent: "never" calls itself

void a();
void b() { a(); } // absent: calls itself through
void a() { b(); }
void main() { a(); }

float f(float x);
void main() { f(1.0); } // absent: never defined

void f() {}
void f() {} // error: already defined

int f();
float f() { return 1.0; } // error: was declared to return int

void f(float x);
void f(out float x) { x = 1.0; } // error: another in or out

float f() {} // error: must return float

void f() { return 1; } // error: returns void

float f() { return; } // error: returns float

int f() { return 1.5; } // error: expected int, not float

void f(out float x) { x = 1.0; }
void main() { f(2.0); } // error: only a variable

void f(out float x) { x = 1.0; }
void main() { int i; f(i); } // error: no function f(int)

void f(const float x) { x = 1.0; } // error: cannot be written

void f(const out float x) {} // error: cannot be out

void f(float x, float x) {} // error: already declared

void f(float x) { float x; } // error: already declared

void f(float x, int y) {}
void f(int x, float y) {}
void main() { f(1, 1); } // error: more than one function

void main() { float sin = 1.0; float y = sin(sin); } // error: is a variable here

void main() { float x = smoothstp(0.0, 1.0, 0.5); } // error: did you mean "smoothstep"?

int main() { return 0; } // error: void main()
