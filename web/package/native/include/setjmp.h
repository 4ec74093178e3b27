// WASI has no setjmp. Here a longjmp always lands in the innermost mote_run_escapable.
#pragma once

typedef int jmp_buf[1];

#define setjmp(escape) ((void)(escape), 0)

_Noreturn void longjmp(jmp_buf escape, int value);
