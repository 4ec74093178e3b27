// The fixture of the I/O tests, and helpers that read points from a literal.
#pragma once

#include "base/memory.h"
#include "data/table.h"
#include "support/scratch.h"

#define BYTES(literal) literal, sizeof(literal) - 1

// All are fresh for each FILE_TEST, which fails if it leaks memory.
extern host recorder;
extern scratch folder;
extern arena memory;
extern mote_error error;

int set_up(void **state);
int tear_down(void **state);

#define FILE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

table read_points(const char *name, const char *bytes, size_t size);

// `expected` is as "P.x=1,2 P.y=3,4", to six digits. Integer columns have ":int" or ":uint".
void expect_table(table points, const char *expected);

void expect_refusal(const char *name, const char *bytes, size_t size, int line, int column,
                    const char *cause);

// Makes writes past `bytes` fail as on a full disk, until the end of the test.
void limit_file_size(size_t bytes);

// Refuses each allocation of `work` in turn, and checks that the folder gains nothing meanwhile.
void refuse_each_allocation(bool (*work)(void));
