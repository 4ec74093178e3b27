// Hands the CPU's constants to a shader, so that each is written once.
#pragma once

#define SPELL(...) #__VA_ARGS__
#define SPELL_VALUE(...) SPELL(__VA_ARGS__)

// A line of GLSL that defines a macro as C has it.
#define SHARE(macro) "#define " #macro " " SPELL_VALUE(macro) "\n"
