// The parts of the benchmark. Each returns whether its targets are met.
#pragma once

#include <stdbool.h>

#define HERE PROJECT_ROOT "/bench/peers/"
#define ORBIT PROJECT_ROOT "/bench/particles/orbit.yaml"
#define SWARM PROJECT_ROOT "/examples/swarm.yaml"
#define FOUNTAIN PROJECT_ROOT "/examples/fountain.yaml"
#define CURL HERE "curl.yaml"
#define EMBERS HERE "embers.yaml"

// shaders.c
bool race_orbit(void);
bool race_curl(void);

// effect.c
bool race_embers(void);
bool race_fountain(void);

// scaling.c
bool race_limit(void);
bool race_scaling(void);
bool race_steadiness(void);
