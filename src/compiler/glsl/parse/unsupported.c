// The parts of GLSL and of TouchDesigner that kernels lack, each with its reason.
#include "compiler/glsl/parse/parser.h"

// A word that ends in * stands for all that start so.
static const struct {
    const char *words;
    const char *reason;
} unsupported[] = {
    {"double dvec* dmat* packDouble2x32 unpackDouble2x32", "there is no double; use float"},
    {"shared barrier memoryBarrier* groupMemoryBarrier subgroup* gl_Local* gl_WorkGroup* "
     "gl_NumWorkGroups anyInvocation allInvocations*",
     "there are no work groups and no shared memory; read other points with TDIn_X(0, row)"},
    {"atomic*",
     "there are no atomics; write to other points with scatterAdd, scatterMin or scatterMax"},
    {"buffer coherent volatile restrict readonly writeonly TDBuffer* cTDBuffer*",
     "there are no buffers; use attributes, inputs or a uniform array"},
    {"dFdx* dFdy* fwidth* textureQueryLod interpolateAt*",
     "there are no derivatives, as a point has no neighbouring pixels"},
    {"image* iimage* uimage*", "there are no images to write; read through a sampler2D"},
    {"sampler* isampler* usampler*", "the samplers are sampler1D, sampler2D and sampler3D"},
    {"textureG* textureProj* textureQueryLevels textureSamples texture1D texture2D texture3D "
     "textureCube",
     "use texture, textureLod or texelFetch"},
    {"noise1 noise2 noise3 noise4", "use perlinNoise or simplexNoise"},
    {"discard", "kill() removes the point"},
    {"subroutine", "call the function by its name"},
    {"attribute varying flat smooth noperspective centroid patch invariant gl_*",
     "a kernel is not a stage of drawing; it reads and writes attributes"},
    {"TDInPrim_* TDInVert_* oTDPrim_* oTDVert_* TDInputNumPrims* TDInputNumVerts* "
     "TDInputPointIndex* TDInputPrim* TDInputVert* TDPrim* TDVert* TDNumPrims* TDNumVerts* "
     "cTDArraySizePrim_* cTDArraySizeVert_* cTDPrimIndexRestart cTDTrianglesType cTDQuadsType "
     "cTDLineStripsType cTDLinesType cTDPointPrimsType",
     "there are only points, and no primitives or vertices"},
    {"TDDim* cTDDimSize*", "only the kernel's own system has dimensions, by TDDimension, "
                           "TDDimCoords and TDDimPointIndex"},
    {"TDInputNumPoints_*", "there are no extra outputs; give the other system a kernel of its own"},
    {"TDInCache*", "earlier frames are not kept; copy what you need to an attribute"},
    {"TDCopyIndex TDInputIndex TDTemplate* cTDTemplate* TDNumPoints TDUpdate*",
     "there is no GLSL Copy POP; emit the points, and read the template as an input"},
};

static bool is_among(const char *name, const char *words) {
    for (const char *at = words; *at; at += *at == ' ') {
        size_t length = strcspn(at, " *");
        if (strncmp(name, at, length) == 0 && (at[length] == '*' || !name[length]))
            return true;
        at += strcspn(at, " ");
    }
    return false;
}

bool mote_glsl_check_supported(parser *p, const token *name) {
    for (int i = 0; i < COUNT_OF(unsupported); i++)
        if (is_among(name->text, unsupported[i].words))
            return PARSE_ERROR(p, name->where, "kernels have no \"%s\": %s", name->text,
                               unsupported[i].reason);
    return true;
}
