// Makes a visitor, visit_TYPE, from a table of a struct's fields. See archive_layout.c for tables.
//
// A struct's table lists all its fields in order, or it does not compile. A field is
//
//     NUMBER          of any arithmetic type but size_t
//     ARRAY, STRUCT   of numbers, none over 32 bits
//     TEXT, LOCATION, PROGRAM
//     INSIDE, type    a struct that has a table
//     SPAN, count     a pointer to so many such items
//     SPANS, count    an array of such pointers
//     ITEMS, type, count
//     LIST, type      of items that have a table, or of `plain_word`s
//     OTHER, visitor  a pointer or a size, whose visitor gets the whole struct
//     SKIPPED          set on loading
//
// A count is an expression, in which `it` is the struct.
#pragma once

#include "effect/bake/archive.h"

typedef uint32_t plain_word;

static inline void visit_plain_word(archive *a, void *item) {
    mote_archive_plain(a, item, sizeof(plain_word));
}

// Where pointers take 8 bytes, a type that is aligned to 4 holds none.
#if defined(__GNUC__)
#define REQUIRE_PLAIN(value) _Static_assert(__alignof__(value) <= 4, "it may hold a pointer");
#else
#define REQUIRE_PLAIN(value)
#endif

// A pointer to void leads to words.
#define ITEM(pointer) *_Generic(pointer, const void * : (plain_word *)0, default : pointer)

// clang-format off
#define VISIT_BYTES(field) mote_archive_plain(a, &it->field, sizeof it->field);
#define VISIT_NUMBER(field, ...) (void)sizeof(+it->field); VISIT_BYTES(field)
#define VISIT_ARRAY(field, ...) REQUIRE_PLAIN(it->field) VISIT_BYTES(field)
#define VISIT_STRUCT VISIT_ARRAY
#define VISIT_TEXT(field, ...) mote_archive_text(a, &it->field);
#define VISIT_LOCATION(field, ...) mote_archive_location(a, &it->field);
#define VISIT_PROGRAM(field, ...) mote_archive_program(a, &it->field);
#define VISIT_INSIDE(field, type, ...) visit_##type(a, _Generic(it->field, type: &it->field));
#define VISIT_SPAN(field, count, ...) \
    REQUIRE_PLAIN(ITEM(it->field)) \
    mote_archive_span(a, &it->field, (size_t)(count) * sizeof ITEM(it->field));
#define VISIT_SPANS(field, count, ...) \
    for (int k = 0; k < COUNT_OF(it->field); k++) { VISIT_SPAN(field[k], count, ~) }
#define VISIT_ITEMS(field, type, count, ...) \
    _Static_assert(sizeof(type) == sizeof *it->field, "its items are of another type"); \
    mote_archive_items(a, &it->field, (size_t)(count), sizeof(type), visit_##type);
#define VISIT_LIST(field, type, ...) \
    VISIT_BYTES(field.count) VISIT_ITEMS(field.items, type, it->field.count, ~)
#define VISIT_OTHER(field, visitor, ...) visitor(a, it);
#define VISIT_SKIPPED(...)
// clang-format on

// EXPAND is for MSVC, which would pass the arguments on as one.
#define EXPAND(code) code
#define APPLY(prefix, field, kind, ...) EXPAND(prefix##kind(field, __VA_ARGS__))
#define VISIT(...) EXPAND(APPLY(VISIT_, __VA_ARGS__, ~))

// A struct is initialised from its table, so that the compiler names any field that the table
// lacks.
#if defined(__GNUC__)
#pragma GCC diagnostic error "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wunused-function"

#define SAME(field, ...) it->field,
#define ZEROS(...) {0},
#define PROBE_ARRAY ZEROS
#define PROBE_SPANS ZEROS
#define PROBE_NUMBER SAME
#define PROBE_STRUCT SAME
#define PROBE_TEXT SAME
#define PROBE_LOCATION SAME
#define PROBE_PROGRAM SAME
#define PROBE_INSIDE SAME
#define PROBE_SPAN SAME
#define PROBE_ITEMS SAME
#define PROBE_LIST SAME
#define PROBE_OTHER SAME
#define PROBE_SKIPPED SAME

#define PROBE(...) APPLY(PROBE_, __VA_ARGS__, ~)
#define CHECK(type, fields)                           \
    static inline type check_##type(const type *it) { \
        return (type){fields(PROBE)};                 \
    }
#else
#define CHECK(type, fields)
#endif

// Each of these takes a struct's type and its table.

#define DECLARE_VISITOR(type, fields) static archive_visitor visit_##type;

#define DEFINE_VISITOR(type, fields)                   \
    static void visit_##type(archive *a, void *item) { \
        type *it = item;                               \
        fields(VISIT)                                  \
    }                                                  \
    CHECK(type, fields)

// A string literal, for mote_archive_format.
#define FIELD_NAME(field, ...) #field
#define FIELD_NAMES(type, fields) fields(FIELD_NAME)
