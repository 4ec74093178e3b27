// The glyphs' strokes, and how much of a pixel they cover.
#include "font.h"

#include "mote/math/scalar.h"
#include "mote/math/vec2.h"

#include <math.h>

#define PEN_RADIUS 0.58f
#define DOT_RADIUS 0.95f
#define CURVE_PIECES 6

// A point is two hexadecimal digits: x from 0 to 4, and y down from the top of a capital, with 2
// at the top of an x and 8 on the baseline. One after ~ is the control point of a quadratic curve.
// A space lifts the pen.
// clang-format off
static const char *const strokes[GLYPH_COUNT] = {
    "", "2025 28", "1012 3032", "1117 3137 0343 0545", // space ! " #
    "42~3121~0103~0424~4446~4727~1706 2029", "0741 0010110100 3747483837", // $ %
    "4813~0112~1020~3032~3314~0506~0828~3845", "2022", "30~121415~1739", "10~323435~3719", // & ' ( )
    "2226 0345 4305", "2327 0545", "27281a", "0545", "28", "0940", // * + , - . /
    "20~404345~4828~080503~0020", "022028 0848", "01~1020~4042~43250848", // 0 1 2
    "01~1020~4042~442414 24~4446~4828~1807", "38300646", "400004~1323~434546~4828~1807", // 3 4 5
    "3020~000406~0828~484645~4323~1304", "004018", // 6 7
    "20~4042~4424~0406~0828~4846~4424~0402~0020", "1828~484442~4020~000203~0525~3544", // 8 9
    "23 28", "23 27281a", "420548", "0444 0646", "024508", "01~1020~4042~4333~2425 28", // : ; < = > ?
    "3929~090603~0020~404346 4333~232425~263646", "082048 1535", // @ A
    "080020~4042~442404 24~4446~482808", "41~3020~000305~0828~3847", "080010~404345~481808", // B C D
    "40000848 0434", "400008 0434", "41~3020~000305~0828~38474424", "0008 4048 0444", // E F G H
    "1030 2028 1838", "204046~4828~1807", "0008 4005 1448", "000848", "0800254048", // I J K L M
    "08004840", "20~404246~4828~080602~0020", "080020~404243~452505", // N O P
    "20~404246~4828~080602~0020 264a", "080020~4042~442404 2448", // Q R
    "41~3020~0002~0424~4446~4828~1807", "0040 2028", "0006~0828~484640", "002840", // S T U V
    "0018243840", "0048 4008", "002440 2428", "00400848", // W X Y Z
    "30101939", "0049", "10303919", "032043", "0a4a", "1021", // [ \ ] ^ _ `
    "1222~424448 4525~0506~0828~3847", "0008 03~1222~424446~4828~1807", // a b
    "43~3222~020406~0828~3847", "4048 43~3222~020406~0828~3847", // c d
    "054544~4222~020406~082848", "4030~101218 0333", // e f
    "4249~4b2b1b 43~3222~020406~0828~3847", "0008 03~1222~424448", // g h
    "20 1323 2328 0848", "30 133339~3b1b0b", "0008 4206 1548", "102026~2848", // i j k l
    "0802 03~0212~222328 23~2232~424348", "0802 03~1222~424448", // m n
    "22~424446~4828~080604~0222", "020b 03~1222~424446~4828~1807", // o p
    "424b 43~3222~020406~0828~3847", "1218 14~223242", "4222~0203~0525~4547~482808", // q r s
    "1016~183848 0242", "0206~0828~3847 4248", "022842", "0218243842", "0248 4208", // t u v w x
    "0228 4228~1b0b", "02420848", // y z
    "4030~202123~2414~242528~293949", "2029", "0010~202123~2434~242528~291909", "05~1325~3745", // { | } ~
};
// clang-format on

static mote_vec2 read_point(const char **at) {
    const char *digits = *at;
    *at += 2;
    return mote_vec2_make((float)(digits[0] - '0'),
                          (float)(digits[1] >= 'a' ? digits[1] - 'a' + 10 : digits[1] - '0'));
}

static float distance_to_line(mote_vec2 point, mote_vec2 from, mote_vec2 to) {
    mote_vec2 span = mote_vec2_sub(to, from);
    float along = mote_vec2_dot(mote_vec2_sub(point, from), span) /
                  fmaxf(mote_vec2_length_squared(span), 1e-6f);
    return mote_vec2_distance(point, mote_vec2_lerp(from, to, mote_clamp(along, 0, 1)));
}

static float distance_to_curve(mote_vec2 point, mote_vec2 from, mote_vec2 control, mote_vec2 to) {
    float nearest = INFINITY;
    mote_vec2 pen = from;
    for (int i = 1; i <= CURVE_PIECES; i++) {
        float t = (float)i / CURVE_PIECES;
        mote_vec2 next =
            mote_vec2_lerp(mote_vec2_lerp(from, control, t), mote_vec2_lerp(control, to, t), t);
        nearest = fminf(nearest, distance_to_line(point, pen, next));
        pen = next;
    }
    return nearest;
}

// The distance from the edge of the stroke at `*at`; advances `*at` past that stroke. A stroke of
// one point is a dot.
static float distance_to_stroke(mote_vec2 point, const char **at) {
    mote_vec2 pen = read_point(at);
    if (!**at || **at == ' ')
        return mote_vec2_distance(point, pen) - DOT_RADIUS;

    float nearest = INFINITY;
    while (**at && **at != ' ') {
        bool is_curve = **at == '~';
        *at += is_curve;
        mote_vec2 first = read_point(at);
        mote_vec2 end = is_curve ? read_point(at) : first;
        nearest = fminf(nearest, is_curve ? distance_to_curve(point, pen, first, end)
                                          : distance_to_line(point, pen, end));
        pen = end;
    }
    return nearest - PEN_RADIUS;
}

uint8_t glyph_coverage(int glyph, int x, int y, int density) {
    mote_vec2 point = {((float)x + 0.5f) / (float)density - 1.5f,
                       ((float)y + 0.5f) / (float)density - 1.5f};
    float nearest = INFINITY;
    for (const char *at = strokes[glyph]; *at; at += *at == ' ')
        nearest = fminf(nearest, distance_to_stroke(point, &at));
    return (uint8_t)(255 * mote_clamp(0.5f - nearest * (float)density, 0, 1));
}
