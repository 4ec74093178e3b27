void main() { float q = TDIn_charge(); } // error: declare it under the system's `attributes:`, as in {charge: float}

void main() { charge[TDIndex()] = 1.0; } // error: declare it under the system's `attributes:`

void main() { oTDPoint_charge[TDIndex()] = 1.0; } // error: no attribute "charge"

void main() { vec3 v = TDInPoint_vell(); } // error: did you mean "vel"? To add one, declare it

uint n = cTDArraySize_charge; // error: no attribute "charge"

void main() { P = TDIn_P(1, 0); } // error: there is no input 1

vec3 first(uint source) { return TDIn_P(source, 0); } // error: this is 2, and there is no input 2
void main() { P = first(2); }

float first(uint source) { return TDIn_charge(source, 0); } // error: no attribute "charge"

void main() { P = TDIn_P(3); } // error: takes (), (input, row) or

void main() { P = TDIn_P(0, 1.5); } // error: expected uint, not float

void main() { weights[TDIndex()][4] = 1.0; } // error: the index 4 is outside this float[4]

void main() { PartId[TDIndex()] = 1u; } // error: cannot be written

uniform float gain; // absent: the uniform "gain" has no value
void main() { P *= gain; }
