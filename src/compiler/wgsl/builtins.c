// How WGSL spells GLSL's built-in functions. The rest are translated from compiler/glsl/library/.
#include "compiler/wgsl/writer.h"

// $a, $b and $c are the arguments, with a scalar repeated to match the others. $T is the result's
// type, and $* all of the arguments. A built-in with no form has the same name in WGSL.
static const struct {
    const char *names;
    const char *form;
} builtins[] = {
    {" abs floor ceil trunc fract sign min max clamp sqrt exp exp2 log log2 pow sin cos tan asin "
     "acos cross any all ",
     NULL},
    {" roundEven ", "round($a)"},
    {" inversesqrt ", "inverseSqrt($a)"},
    {" _inverseLength ", "select(0.0, inverseSqrt($a), $a > 0.0)"},
    {" floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat ", "bitcast<$T>($a)"},
    {" bitCount ", "$T(countOneBits($a))"},
    {" findLSB ", "$T(firstTrailingBit($a))"},
    {" findMSB ", "$T(firstLeadingBit($a))"},
    {" lessThan _less ", "$a < $b"},
    {" lessThanEqual ", "$a <= $b"},
    {" greaterThan ", "$b < $a"},
    {" greaterThanEqual ", "$b <= $a"},
    {" equal _equal ", "$a == $b"},
    {" notEqual ", "$a != $b"},
    {" not _not ", "!$a"},
    {" _select ", "select($c, $b, $a)"},
};

// These two have overloads that the library derives from the one without a body.
static const char *primitive_form(const function *called) {
    if (same_text(called->name, "atan"))
        return "atan2($*)";
    return same_text(called->name, "mix") ? "mix($*)" : NULL;
}

static const char *find_form(wgsl_writer *w, const function *called) {
    const char *word = mote_wgsl_format(w, " %s ", called->name);
    for (int i = 0; i < COUNT_OF(builtins); i++)
        if (strstr(builtins[i].names, word))
            return builtins[i].form ? builtins[i].form
                                    : mote_wgsl_format(w, "%s($*)", called->name);
    return called->body ? NULL : primitive_form(called);
}

static const char *argument(wgsl_writer *w, const function *called, const char *const *values,
                            int k) {
    return mote_wgsl_splat(w, values[k], called->parameters.items[k]->type, called->result->size);
}

static const char *field_text(wgsl_writer *w, const function *called, const char *const *values,
                              char field) {
    if (field == 'T')
        return mote_wgsl_type(w, called->result);
    if (field != '*')
        return argument(w, called, values, field - 'a');

    const char *all = argument(w, called, values, 0);
    for (int k = 1; k < called->parameters.count; k++)
        all = mote_wgsl_format(w, "%s, %s", all, argument(w, called, values, k));
    return all;
}

const char *mote_wgsl_builtin(wgsl_writer *w, const function *called, const char *const *values) {
    const char *form = find_form(w, called);
    if (!form)
        return called->body ? NULL : mote_wgsl_refuse(w, called->where, called->name);

    const char *text = "";
    for (const char *field; (field = strchr(form, '$')); form = field + 2)
        text = mote_wgsl_format(w, "%s%.*s%s", text, (int)(field - form), form,
                                field_text(w, called, values, field[1]));
    return mote_wgsl_format(w, "%s%s", text, form);
}
